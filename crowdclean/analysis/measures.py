"""What is measured of each person: time, marks, agreement with a list, and ratings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean

import pandas as pd

from crowdclean.analysis.list_agreement import ListAgreement, measure_list_agreement
from crowdclean.analysis.people import Person, list_people
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.votes import Mark
from crowdclean.settings import Gold, SurveyQuestion


@dataclass(frozen=True)
class Measure:
    """One human outcome.

    Attributes:
        name: What tables call it.
        title: What a page calls it.
        arms: The arms that have it.
        take: Gives its value for a person with work in use, or NaN if they have none.
        least: The lowest value that it can have.
        most: The highest.
        question: The question, if it is a rating.
    """

    name: str
    title: str
    arms: list[str]
    take: Callable[[Person], float]
    least: float = 0
    most: float = math.inf
    question: SurveyQuestion | None = None

    @property
    def is_share(self) -> bool:
        """Whether it runs from 0 to 1."""
        return self.most == 1


def list_measures(snapshot: Snapshot) -> list[Measure]:
    """Return the outcomes that a study's design allows. They do not depend on its results."""
    settings = snapshot.settings
    if settings.is_open_ended:
        return []
    arms = [arm.name for arm in settings.arm]
    measures = []
    if snapshot.is_timed:
        measures.append(Measure("minutes", "Minutes a task", arms, _measure_minutes))
    if snapshot.task_kind.retrains:
        count = partial(_count_marks, snapshot, Mark.VETO)
        measures.append(Measure("vetoes", "Vetoes a task", arms, count))
        if endorsing := [arm.name for arm in settings.arm if arm.can_endorse]:
            count = partial(_count_marks, snapshot, Mark.ENDORSE)
            measures.append(Measure("endorsements", "Endorsements a task", endorsing, count))
        for gold in settings.gold:
            if gold.word_list:
                measures.append(_define_agreement(snapshot, gold, arms))
    for question in settings.survey:
        if question.scale:
            names = (question.column, question.question)
            read = partial(_read_rating, question)
            measures.append(Measure(*names, arms, read, 1, question.scale, question))
    return measures


def tabulate_worker_outcomes(snapshot: Snapshot) -> pd.DataFrame:
    """Return a row for each outcome of each person who has work in use. A value can be NaN."""
    people = [person for person in list_people(snapshot) if person.counted]
    rows = []
    for measure in list_measures(snapshot):
        for person in people:
            if person.arm in measure.arms:
                value = measure.take(person)
                rows.append((measure.name, person.arm, person.path, person.worker.name, value))
    table = pd.DataFrame(rows, columns=["outcome", "arm", "path", "worker", "value"])
    return table.astype({"value": float})


def _measure_minutes(person: Person) -> float:
    return fmean(task.duration_seconds or 0 for task in person.counted) / 60


def _count_marks(snapshot: Snapshot, mark: Mark, person: Person) -> float:
    counts = []
    for task in person.counted:
        counts.append(sum(vote.mark == mark for vote in snapshot.list_votes(task)))
    return fmean(counts)


def _define_agreement(snapshot: Snapshot, gold: Gold, arms: list[str]) -> Measure:
    def take(person: Person) -> float:
        agreement = by_worker().get(person.worker.name)
        return agreement.share if agreement else math.nan

    @cache
    def by_worker() -> dict[str, ListAgreement]:
        """Reading a list can take long, so it is done once for everyone, and only if needed."""
        assert gold.word_list
        tasks = [task for person in list_people(snapshot) for task in person.counted]
        return measure_list_agreement(snapshot, tasks, gold.word_list, is_kept=not gold.remove)

    title = f"Agreement with the list “{gold.name}”"
    return Measure(f"agreement: {gold.name}", title, arms, take, most=1)


def _read_rating(question: SurveyQuestion, person: Person) -> float:
    """A rating that was given after tasks in several arms is about none of them alone."""
    if question.when == "after" and person.saw_other_arms:
        return math.nan
    return float(person.worker.survey.get(question.key, math.nan))
