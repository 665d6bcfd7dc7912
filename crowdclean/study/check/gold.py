"""How a study's gold standards score, which is what its arms will be measured against."""

from collections.abc import Mapping

from crowdclean.core.names import name_split
from crowdclean.core.values import Scores
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import split_by_model
from crowdclean.study.check.findings import Finding, describe_scores


def describe_gold(gold_scores: Mapping[str, Scores], settings: Settings) -> list[Finding]:
    """Return how each gold standard scores on the main split."""
    split = settings.main_split
    main, *others = split_by_model(settings)
    model = f", with the model of “{main.arm[0].name}”," if others else ""
    findings = []
    for name, scores in gold_scores.items():
        subject = f"The gold standard “{name}”{model} {name_split(split)}"
        findings.append(Finding(f"{subject}: {describe_scores(scores[split])}."))
    return findings
