"""Drawing the documents to label."""

from collections.abc import Sequence

from crowdclean.core.seeds import make_rng


def draw_differing(
    new: Sequence[str], old: Sequence[str], n_wanted: int, seed: Sequence[str | int]
) -> list[int]:
    """Return the positions of some documents on which two models differ, in random order.

    If fewer differ than are wanted, all of them are drawn. With the same seed, a larger sample
    begins with a smaller one.

    Args:
        new: The new model's answer for each document.
        old: The old model's.
        n_wanted: The size of the sample.
        seed: The names from which the lots derive.
    """
    differing = [row for row in range(len(new)) if new[row] != old[row]]
    order = make_rng(*seed).permutation(len(differing))
    return [differing[position] for position in order[:n_wanted]]
