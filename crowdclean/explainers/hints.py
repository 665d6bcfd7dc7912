"""The sentence above an explanation's list, which says what is true of its features together."""

from crowdclean.explainers.explanation import Explanation
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill


def write_hint(
    explanation: Explanation, wording: Wording, *, is_rule: bool = False, names_answer: bool = True
) -> str:
    """Return what is true of an explanation's features taken together, or "" if nothing is.

    Args:
        explanation: What is shown.
        wording: The words to say it in.
        is_rule: The explanation is a rule, even if it was stored without its `rule`.
        names_answer: Whether the sentence may name a class, and so give the prediction away.
    """
    if not explanation.weights:
        return ""
    if is_rule or explanation.rule:
        return _write_rule_hint(explanation, wording) if names_answer else wording.rule_no_answer
    if explanation.changes and explanation.flipped:
        if not names_answer:
            return wording.what_if_no_answer
        return fill(wording.what_if, label=wording.name_class(explanation.label_after))
    if explanation.changes:
        return wording.what_if_same
    # Only words can be left out. A column has conditions, and its flip needs its changed value.
    if explanation.flipped and not explanation.conditions:
        return wording.flip
    return ""


def _write_rule_hint(explanation: Explanation, wording: Wording) -> str:
    opening = fill(wording.rule, label=wording.name_class(explanation.label))
    rule = explanation.rule
    if rule is None:
        return opening
    return f"{opening} {fill(wording.rule_count, count=rule.n_agreeing, total=rule.n_meeting)}"
