"""How a study's gold standards score, which is what its arms will be measured against."""

from collections.abc import Mapping

from crowdclean.core.names import name_split
from crowdclean.core.values import Scores
from crowdclean.study.check.findings import Finding, describe_scores


def describe_gold(gold_scores: Mapping[str, Scores], split: str) -> list[Finding]:
    """Return how each gold standard scores on a split."""
    findings = []
    for name, scores in gold_scores.items():
        text = f"The gold standard “{name}” {name_split(split)}: {describe_scores(scores[split])}."
        findings.append(Finding(text))
    return findings
