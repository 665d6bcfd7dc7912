"""Whether a model makes enough mistakes for a predict task, which is checked before it starts."""

from collections.abc import Iterator

from crowdclean.core.documents import TEST, identify
from crowdclean.core.errors import SettingsError
from crowdclean.core.notes import write_count
from crowdclean.modalities.learner import Learner, TrainedModel
from crowdclean.settings import Arm
from crowdclean.tasks.kind import Remark
from crowdclean.tasks.predict.drawing import count_balanced, list_candidates

_FEWEST_NEW = 4  # With fewer than two mistakes, nothing shows how much documents differ.
_FEW_MISTAKES = 10  # With fewer, the choice of documents makes most of an interval's width.


def assess_supply(model: TrainedModel, arm: Arm) -> list[Remark]:
    """Return how many mistakes there are to draw from, and what follows if they are few.

    Raises:
        SettingsError: There are too few documents for a balanced task.
    """
    candidates = list_candidates(model)
    n_mistakes = sum(document.prediction != document.true_class for document in candidates)
    n_balanced = count_balanced(candidates, arm)
    documents = write_count(len(candidates), "distinct test document")
    supply = f"makes {write_count(n_mistakes, 'mistake')} on {documents}"
    if arm.balance == "mistakes" and n_balanced < 2 * n_mistakes:
        supply += f", and has a right answer in the same class for {n_balanced // 2} of them"

    if n_balanced < _FEWEST_NEW:
        raise SettingsError(f"arm {arm.name!r}: {_explain_refusal(arm, supply)}")
    _require_examples(model.learner, arm, n_new=min(arm.new_documents, n_balanced))
    warnings = [Remark(text, is_warning=True) for text in _list_warnings(arm, n_balanced)]
    return [Remark(f"The model {supply}."), *warnings]


def _require_examples(learner: Learner, arm: Arm, n_new: int) -> None:
    """No example may equal a new document, which can leave too few in a small split."""
    shown = set(map(identify, learner.splits[arm.show].contents))
    shared = shown.intersection(map(identify, learner.splits[TEST].contents))
    n_left = len(shown) - min(n_new, len(shared))
    if shared and n_left < arm.documents:
        raise SettingsError(
            f"arm {arm.name!r}: the new documents may leave {n_left} of the {len(shown)} distinct "
            f"{arm.show} documents to study, and a task needs {arm.documents}. "
            "Lower documents or new_documents."
        )


def _explain_refusal(arm: Arm, supply: str) -> str:
    if arm.balance == "classes":
        return (
            f"the test set does not give {_FEWEST_NEW} documents that are spread evenly over two "
            "or more of the model's answers. Give a larger test set."
        )
    return (
        f"the model {supply}. A predict task needs at least 2, because half of its new documents "
        'are mistakes. Give a larger test set or a weaker model. Or set balance = "classes" in '
        "every arm, under which workers can do well just by knowing the true class."
    )


def _list_warnings(arm: Arm, n_balanced: int) -> Iterator[str]:
    if n_balanced < arm.new_documents:
        yield (
            f"To stay balanced, a task has {n_balanced} new documents and not "
            f"{arm.new_documents}. A larger test set would give more."
        )
    if arm.balance == "classes":
        yield (
            "The new documents are not balanced over the model's mistakes, so workers can do "
            "well just by knowing the true class."
        )
    elif n_balanced < 2 * _FEW_MISTAKES:
        yield (
            f"With only {n_balanced // 2} mistakes to ask about, the intervals will be wide "
            "however many workers take part. Give a larger test set or a weaker model."
        )
