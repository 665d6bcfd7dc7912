"""A snapshot with nothing private in it. An export is made from this alone."""

from copy import copy
from dataclasses import replace
from pathlib import Path

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.answers import Submission
from crowdclean.core.values import WITHHELD
from crowdclean.core.views import keep_views
from crowdclean.report.package.public_settings import Redactor
from crowdclean.report.package.undating import undate_event, undate_task, undate_worker
from crowdclean.storage import Event, ModelRecord, TaskRecord, WorkerRecord


def withhold(snapshot: Snapshot, redactor: Redactor, *, free_text: bool = False) -> Snapshot:
    """Return the same results without secrets, participants' ids, addresses, paths and dates.

    Args:
        snapshot: The results.
        redactor: The study's, from `make_redactor`.
        free_text: Whether to keep what workers typed, and the reasons for exclusions. Nobody can
            tell by rule whether those name a person.
    """
    public = copy(snapshot)
    started = redactor.publish(snapshot.study.settings)
    public.settings = redactor.publish(snapshot.settings)
    public.lists = {}
    for name, lines in snapshot.lists.items():
        if name in redactor.file_names:  # The class list is not among them.
            public.lists[redactor.file_names[name]] = lines
    hashes = _publish_hashes(snapshot.study.hashes, redactor)
    public.study = replace(
        snapshot.study, settings=started, folder=Path(), hashes=hashes, secret="", started_at=0.0
    )
    public.reanalysis = _publish_reanalysis(snapshot.reanalysis, redactor)

    workers = [
        _publish_worker(worker, snapshot, redactor, free_text=free_text)
        for worker in snapshot.moment.workers
    ]
    public.workers = {worker.id: worker for worker in workers}
    public.tasks = [_publish_task(task, snapshot.now) for task in snapshot.tasks]
    # The copy may hold these already, with their dates and drafts.
    public.used_tasks = [task for task in public.tasks if task.id in snapshot.used_ids]
    events = [undate_event(event, snapshot.study.started_at) for event in snapshot.events]
    public.events = [_publish_event(event, free_text=free_text) for event in events]
    public.now = 0.0
    public.moment = replace(
        snapshot.moment,
        study=public.study,
        now=public.now,
        models=list(map(_publish_model, snapshot.moment.models)),
        workers=workers,
        tasks=public.tasks,
        events=public.events,
    )
    if not free_text:
        typed = snapshot.task_kind.free_text
        public.submissions = {
            task_id: _drop_typed_answers(submission, typed)
            for task_id, submission in snapshot.submissions.items()
        }
    return public


def make_redactor(snapshot: Snapshot) -> Redactor:
    """Return a redactor that knows the study's codes and people."""
    recruitment = snapshot.study.settings.recruitment
    secrets = [*recruitment.codes.values(), recruitment.study_id, recruitment.project]
    secrets += snapshot.lists.get(recruitment.participants or "", ())
    for worker in snapshot.workers.values():
        secrets += [worker.participant, worker.session]
    return Redactor(snapshot.study.folder, filter(None, secrets))


def _publish_hashes(hashes: dict[str, str], redactor: Redactor) -> dict[str, str]:
    """A list's hash goes by its public name. That of a class list would confirm a guess at it."""
    public = {}
    for name, value in hashes.items():
        path = name.removeprefix("list ")
        if path == name:
            public[name] = value
        elif path in redactor.file_names:
            public[f"list {redactor.file_names[path]}"] = value
    return public


def _publish_reanalysis(reanalysis: str | None, redactor: Redactor) -> str | None:
    if reanalysis is None:
        return None
    for path, name in redactor.file_names.items():
        reanalysis = reanalysis.replace(repr(path), repr(name))
    return reanalysis


def _publish_worker(
    worker: WorkerRecord, snapshot: Snapshot, redactor: Redactor, *, free_text: bool
) -> WorkerRecord:
    survey = {}
    for entry in snapshot.settings.survey:
        answer = worker.survey.get(entry.key)
        if answer is None:
            continue
        if not entry.is_free_text:
            answer = redactor.redact(answer)
        elif answer and not free_text:
            answer = WITHHELD
        survey[redactor.redact(entry.key)] = answer

    exclusion = worker.exclusion
    if exclusion and not free_text:
        exclusion = WITHHELD
    nameless = replace(worker, key="", participant=None, session=None)
    return replace(undate_worker(nameless), survey=survey, exclusion=exclusion)


def _publish_task(task: TaskRecord, now: float) -> TaskRecord:
    return replace(undate_task(task, now), draft=keep_views(task.draft))


def _publish_event(event: Event, *, free_text: bool) -> Event:
    """Only numbers and the listed details stay, so that a text which is added later is private."""
    public_names = ["state", "key", "reason"] if free_text else ["state", "key"]
    details = {}
    for name, value in event.details.items():
        is_public = name in public_names or isinstance(value, int | float | None)
        details[name] = value if is_public else WITHHELD
    return replace(event, details=details)


def _publish_model(model: ModelRecord) -> ModelRecord:
    """An error's message can hold anything, and a trainer's claim tells when the work came in."""
    error = WITHHELD if model.error else model.error
    return replace(model, error=error, claimed_until=0.0)


def _drop_typed_answers(submission: Submission, typed: tuple[str, ...]) -> Submission:
    answers = []
    for answer in submission.answers:
        is_private = answer.question in typed and answer.value
        answers.append(answer._replace(value=WITHHELD) if is_private else answer)
    return submission._replace(answers=tuple(answers))
