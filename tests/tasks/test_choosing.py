import pytest

import crowdclean
from crowdclean.rounds.job import RoundJob
from crowdclean.rounds.run import run_job
from crowdclean.settings import Arm
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks.choosing import choose_pool_size


def prepare_first_tasks(arm, **sections):
    """Return the explanations of each first task of an arm on the demo's documents."""
    arms = [{"name": "a", "samples": 200, "documents": 4} | arm]
    given = {"name": "demo", "data": {"dataset": "demo"}, "arm": arms, **sections}
    result = run_job(PreparedStudy(crowdclean.load_study(given)), RoundJob("a"))
    return [content.explanations for content in result.contents]


def count_different(tasks):
    return len({frozenset(shown.document_id for shown in task) for task in tasks})


@pytest.mark.parametrize("pick", ["submodular", "fresh", "random"])
@pytest.mark.parametrize("pool", [20, 1000])
def test_each_path_draws_its_own_documents_even_if_the_explainer_draws_nothing(pick, pool):
    arm = {"branches": [5], "explainer": "contributions", "pick": pick, "pool": pool}
    assert count_different(prepare_first_tasks(arm)) == 5


def test_paths_do_not_share_the_explainers_draws():
    tasks = prepare_first_tasks({"branches": [8], "explainer": "random", "documents": 30})
    words_by_document = {}
    for task in tasks:
        for shown in task:
            words_by_document.setdefault(shown.document_id, set()).add(tuple(shown.weights))
    assert max(map(len, words_by_document.values())) > 1


def test_each_worker_of_a_trust_arm_gets_their_own_documents():
    arm = {"task": "trust", "workers": 6, "compare": ["uncleaned", "cut"]}
    tasks = prepare_first_tasks(arm, gold=[{"name": "cut", "patterns": "^From:.*"}])
    assert count_different(tasks) == 6


@pytest.mark.parametrize(
    ("pool", "n_children", "n_documents", "expected"),
    [
        (1000, 1, 300, 1000),  # An only child may have them all.
        (1000, 2, 300, 150),
        (60, 10, 1079, 60),
        (1000, 10, 20_000, 500),
        (1000, 500, 20_000, 100),
        (1000, 2, 12, 10),  # Enough for a whole task.
    ],
)
def test_the_size_of_a_pool(pool, n_children, n_documents, expected):
    assert choose_pool_size(Arm(name="a", pool=pool), n_children, n_documents) == expected


def test_paths_share_greedy_explanations_and_still_draw_their_own_documents():
    tasks = prepare_first_tasks(
        {"branches": [4], "explainer": "greedy", "pool": 20, "show": "test"}
    )
    assert count_different(tasks) == 4
    shown = [explanation for task in tasks for explanation in task]
    n_documents = len({explanation.document_id for explanation in shown})
    assert len(set(map(id, shown))) == n_documents < len(shown)
