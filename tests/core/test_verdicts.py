import numpy as np
import pytest

from crowdclean.core.verdicts import correct_holm


def test_holms_correction():
    corrected = correct_holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert corrected == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)
    assert correct_holm(np.array([0.6, 0.7])).tolist() == [1, 1]
