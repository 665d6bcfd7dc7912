import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from crowdclean.core.votes import MARK_EVIDENCE as MARK
from crowdclean.models.effects.relevance import learn_relevance


def make_words(seed):
    """Sixty words, of which the even ones are relevant and lie to one side. Forty are judged."""
    rng = np.random.default_rng(seed)
    sides = np.resize([1, -1], 60)
    vectors = rng.normal(size=(60, 5)) / 3
    vectors[:, 0] += sides
    evidence = MARK * sides * (np.arange(60) < 40)
    return [vectors[:, :3], sparse.csr_matrix(vectors[:, 3:])], vectors, evidence


@pytest.mark.parametrize("seed", range(3))
def test_guesses_rise_along_scikit_learns_kernel_ridge_with_each_judged_word_left_out(seed):
    description, vectors, evidence = make_words(seed)
    kernel = 1 + vectors @ vectors.T
    targets = (evidence[:40] > 0) - 0.5
    expected = []
    for word in range(60):
        others = [other for other in range(40) if other != word]
        ridge = KernelRidge(alpha=5, kernel="precomputed")
        ridge.fit(kernel[np.ix_(others, others)], targets[others])
        expected.append(ridge.predict(kernel[[word]][:, others])[0])

    relevance, guesses = learn_relevance(description, evidence)
    assert np.corrcoef(expected, guesses)[0, 1] == pytest.approx(1)
    assert relevance.guess(description)[40:] == pytest.approx(guesses[40:])
    assert list(guesses > 0) == [True, False] * 30
