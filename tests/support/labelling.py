"""A small cleaned study with unlabelled posts, and people who label them through the runner."""

from crowdclean import runner
from crowdclean.analysis.labelling.outcomes import find_outcome
from crowdclean.analysis.labelling.starting import Request, start_labelling
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.tasks import TASK_KINDS
from crowdclean.tasks.simulated_worker import SimulatedWorker
from tests.support.marking import mark, start_list
from tests.support.studies import SHORTCUTS, arrive, make_posts

LIVE = make_posts(40, 4, shortcuts_hold=False).assign(id=[f"post{n}" for n in range(40)])
TRUTH = dict(zip(LIVE["id"], LIVE["label"], strict=True))
ALL_SHORTCUTS = SHORTCUTS["astro"] + SHORTCUTS["sport"]


def start_cleaned(store, **sections):
    """Return a study whose uncleaned model is wrong on every live post, and its cleaned right."""
    data = {"unlabelled": LIVE[["id", "text"]]}
    study = start_list(store, {"effect": "remove"}, data=data, **sections)
    mark(study, veto=ALL_SHORTCUTS)
    return study


def start_labels(study, **request):
    """Start or find a labelling, and return its follow-up study."""
    return start_labelling(Snapshot(study), Request(**request))


def read_outcome(study, labelling):
    return find_outcome(Snapshot(study), labelling.name)


def label_pages(labelling, n_pages=None, truth=TRUTH):
    """Have a new person label so many pages, by default all that they get. Return the worker."""
    assignment = arrive(labelling)
    worker = SimulatedWorker(labelling.settings, (), 1)
    worker.truth, worker.error = truth, 0
    while task := assignment.task:
        content = runner.read_content(labelling, task.model_id)
        seed = runner.get_task_seed(labelling, task)
        form = TASK_KINDS["label"].simulate_form(content, worker, seed)
        runner.submit(labelling, assignment.worker.id, task.number, form)
        if task.number == n_pages:
            break
        assignment = runner.assign_task(labelling, assignment.worker.id)
    return assignment.worker
