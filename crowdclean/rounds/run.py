"""Running a job. The result depends only on the study's settings, its data and the job."""

import logging
from dataclasses import replace
from functools import partial

from crowdclean.core.documents import TEST
from crowdclean.core.errors import CrowdcleanError
from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array
from crowdclean.modalities.learner import TrainedModel
from crowdclean.rounds.examining import examine, prepare_examinations
from crowdclean.rounds.job import BaselineJob, GoldJob, Job, JobResult, OriginalJob, RoundJob
from crowdclean.rounds.summarising import summarise_model
from crowdclean.settings import Settings
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.content import ContentRequest

logger = logging.getLogger(__name__)


@one_thread()
def run_job(prepared: PreparedStudy, job: Job) -> JobResult:
    """Train and score the job's model, and prepare what its children's workers will be shown."""
    if isinstance(job, GoldJob):
        return _describe(prepared, prepared.train_gold(job.gold), None)
    if isinstance(job, OriginalJob):
        probabilities, scores = prepared.evaluate(prepared.load_original())
        return JobResult(scores=scores, probabilities=probabilities)
    if isinstance(job, BaselineJob):
        return _run_baseline(prepared, job)
    return _run_round(prepared.for_arm(job.arm), job)


def _run_baseline(prepared: PreparedStudy, job: BaselineJob) -> JobResult:
    probabilities = prepared.embedding_baseline.predict(job.encoder)
    return JobResult(scores=prepared.score_splits(probabilities), probabilities=probabilities)


def _run_round(prepared: PreparedStudy, job: RoundJob) -> JobResult:
    task_kind = get_task_kind(prepared.settings)
    if job.round > 0 and not task_kind.retrains:
        return JobResult()

    arm = prepared.settings.get_arm(job.arm)
    model_seed = (prepared.settings.seed, arm.name, job.path)
    decisions = task_kind.decide(
        arm, job.inherited, job.submissions, job.arm_submissions, model_seed
    )
    model = prepared.train(arm, decisions)
    result = _describe(prepared, model, job.uncleaned_probabilities)
    if _is_examined(prepared.settings, job):
        result = _add_examination(prepared, model, result)
    elif arm.is_open_ended and _lacks_labels(prepared.settings):  # A team waits for its first step.
        prepare_examinations(prepared, model)

    contents = []
    if job.prepare_tasks and job.round < len(arm.branches):
        train = partial(prepared.train, arm)
        request = ContentRequest(arm, job.path, job.round, model, train, prepared.train_reference)
        contents = task_kind.prepare_contents(request)
    basis = [submission.task_id for submission in job.arm_submissions]
    return replace(result, contents=tuple(contents), basis=tuple(basis))


def _is_examined(settings: Settings, job: RoundJob) -> bool:
    """Pages cannot train, so a study that needs evidence without labels stores it for one path."""
    is_on_first_path = settings.is_open_ended or set(job.path.split(".")) == {"1"}
    return _lacks_labels(settings) and job.round > 0 and is_on_first_path


def _lacks_labels(settings: Settings) -> bool:
    return bool(settings.data.unlabelled) or settings.main_split == TEST


def _add_examination(prepared: PreparedStudy, model: TrainedModel, result: JobResult) -> JobResult:
    """Workers must not wait for evidence, as when this machine lacks the encoder for new texts."""
    assert result.summary
    try:
        examination = examine(prepared, model)
    except CrowdcleanError as error:
        logger.warning("The dashboard will lack its evidence without labels. %s", error)
        return result
    return replace(result, summary=replace(result.summary, examination=examination))


def _describe(
    prepared: PreparedStudy, model: TrainedModel, uncleaned_probabilities: Array | None
) -> JobResult:
    probabilities, scores = prepared.evaluate(model)
    on_main_split = probabilities[prepared.settings.main_split]
    summary = summarise_model(prepared, model, uncleaned_probabilities, on_main_split)
    return JobResult(model.decisions, scores, probabilities, summary)
