"""Trying, before a study starts, whether each arm's explainer and model can give its tasks."""

from functools import partial

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import ModelError
from crowdclean.core.names import join_with_and
from crowdclean.core.threads import one_thread
from crowdclean.core.time_limit import TimeLimit
from crowdclean.core.votes import Decisions
from crowdclean.explainers.study_documents import explain_rows
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.own_sources import require_all_code_recorded
from crowdclean.settings import Arm
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.kind import Remark
from crowdclean.tasks.picking.mistakes import measure_margins

_N_TRIED = 5  # The documents on which an explainer is tried.


def try_arm(prepared: PreparedStudy, arm: Arm) -> list[str]:
    """Return what the researcher should know about what the arm's first tasks would show.

    Raises:
        CrowdcleanError: Its own explainer fails, gives no weights, or overruns the time limit.
    """
    if not arm.has_own_explainer and arm.pick != "mistakes":
        return []
    limit = TimeLimit(prepared.settings.training_minutes, f"the arm {arm.name!r}")
    try:
        warnings = limit.call(partial(_try_first_model, prepared, arm))
    except ModelError as error:
        raise ModelError(f"arm {arm.name!r}: {error}") from error
    require_all_code_recorded(prepared.settings, prepared.folder)
    return warnings


def assess_models(prepared: PreparedStudy) -> list[Remark]:
    """Return what the kind of task says of the arms' models. What holds for all is said once.

    Raises:
        CrowdcleanError: A model does not suit the kind of task, or overruns the time limit.
    """
    settings = prepared.settings
    arms_by_remark: dict[Remark, list[str]] = {}
    for arm in settings.arm:
        train = partial(_train_in_time, prepared, arm)
        for remark in get_task_kind(settings).assess_model(arm, train):
            arms_by_remark.setdefault(remark, []).append(f"“{arm.name}”")
    remarks = []
    for remark, arms in arms_by_remark.items():
        opening = "" if len(arms) == len(settings.arm) else f"{join_with_and(arms)}: "
        remarks.append(remark._replace(text=opening + remark.text))
    return remarks


def _train_in_time(prepared: PreparedStudy, arm: Arm) -> TrainedModel:
    limit = TimeLimit(prepared.settings.training_minutes, "the uncleaned model")

    @one_thread()
    def train() -> TrainedModel:
        return prepared.train(arm, Decisions())

    return limit.call(train)


@one_thread()
def _try_first_model(prepared: PreparedStudy, arm: Arm) -> list[str]:
    model = prepared.train(arm, Decisions())
    warnings = []
    if arm.has_own_explainer:
        warnings += _try_explainer(model, arm)
    if arm.pick == "mistakes":
        warnings += _count_mistakes(model, arm)
    return warnings


def _try_explainer(model: TrainedModel, arm: Arm) -> list[str]:
    rows = model.learner.sample_rows(arm.show, _N_TRIED).tolist()
    explain = partial(explain_rows, model, arm.show, rows, arm, arm.words, seed=0)
    explanations = explain()
    if not any(explanation.weights for explanation in explanations):
        raise ModelError(
            f"The explainer {arm.explainer!r} gave every feature of {len(rows)} documents a weight "
            'of 0, so workers would see nothing. Correct it, or use explainer = "none".'
        )
    if explanations == explain():
        return []
    return [
        f"Asked twice about the same documents, the explainer {arm.explainer!r} gave different "
        "weights, so the study cannot be repeated exactly. Draw random numbers from case.seed."
    ]


def _count_mistakes(model: TrainedModel, arm: Arm) -> list[str]:
    margins = measure_margins(model, arm.show)
    n_mistakes = int((margins < 0).sum())
    if n_mistakes >= arm.documents:
        return []
    warning = (
        f"The arm {arm.name!r} shows mistakes, but the uncleaned model gets only {n_mistakes} of "
        f"the {len(margins):,} {arm.show} documents wrong, and a task has {arm.documents}. The "
        "rest will be right answers that it is least sure of."
    )
    if arm.show == TRAIN:
        warning += (
            ' A model makes more mistakes on documents that are new to it: try show = "test".'
        )
    return [warning]
