"""Checking whether a study is ready, before any worker is paid."""

from crowdclean.study.check.chat import describe_chat
from crowdclean.study.check.data import describe_data, find_flaws
from crowdclean.study.check.effort import estimate_effort
from crowdclean.study.check.findings import CheckResult, Finding, make_warning
from crowdclean.study.check.gold import describe_gold
from crowdclean.study.check.suitability import assess_suitability
from crowdclean.study.loading import StudySource, load_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.rehearsal import Rehearsal

__all__ = ["CheckResult", "Finding", "check"]


def check(study: StudySource) -> CheckResult:
    """Return what a researcher should know about a study before it starts.

    The check trains the uncleaned model and every gold standard, stores no study, and answers four
    questions:

    1. Can the data be read? It counts documents, classes and features.
    2. Is it sound? It looks for empty, duplicate and leaked documents, conflicting labels and
       rare classes.
    3. Does it suit the question? It scores the model in and out of domain, the gold standards, and
       the baselines that a crowd would have to beat. It names the features that the model leans
       on, and looks for personal data that workers could see.
    4. What will it take? It estimates tasks, workers, time and cost. With `[simulate.chat]`, it
       says which documents would be sent, where, and in about how many calls. It makes none.

    Args:
        study: A study file's path, a shipped study's name, a dictionary or a `Study`, as for
            `load_study`.

    Raises:
        CrowdcleanError: The study could not run at all. Lesser problems are warnings in the result.

    Example:
        >>> import crowdclean
        >>> result = crowdclean.check(
        ...     {
        ...         "name": "first",
        ...         "data": {"dataset": "demo"},
        ...         "arm": [{"name": "alone", "branches": [1, 1]}],
        ...     }
        ... )
        >>> print(result.steps["Is it sound?"][0].text)
        No empty, duplicate, conflicting or leaked documents; no rare class.
        >>> print(result.warnings[-1])  # doctest: +ELLIPSIS
        The arm 'alone' has one first-round path, which cannot support a claim. ...
    """
    study = load_study(study)
    prepared = PreparedStudy(study).warm_up()
    rehearsal = Rehearsal(prepared)
    suitability = assess_suitability(prepared)
    suitability += describe_gold(rehearsal.gold_scores, study.settings)
    suitability += map(Finding, rehearsal.facts)
    suitability += map(make_warning, rehearsal.warnings)
    keep_leaked = study.settings.data.keep_leaked
    steps = {
        "Can the data be read?": describe_data(prepared),
        "Is it sound?": find_flaws(study.dataset, prepared.modality, keep_leaked=keep_leaked),
        "Does it suit the question?": suitability,
        "What will it take?": [*estimate_effort(study.settings), *describe_chat(study)],
    }
    return CheckResult(steps)
