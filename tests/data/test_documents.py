import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.modalities.text.reading import MAX_CHARACTERS
from tests.support.datasets import load_dataset


def test_labels_that_differ_in_case_or_spacing_are_one_class():
    train = pd.DataFrame({"text": ["a", "b", "c", "d"], "label": ["Spam", "Spam", "ham", "ham"]})
    dataset = load_dataset(train, ood=pd.DataFrame({"text": ["e"], "label": ["spam "]}))
    assert dataset.held_out["ood"].labels == ("Spam",)
    with pytest.raises(DataError, match="the class 'eggs' is not in the training data"):
        load_dataset(train, ood=pd.DataFrame({"text": ["e"], "label": ["eggs"]}))


def test_slips_in_a_label_make_no_new_class_but_leading_zeros_do():
    labels = ["1", "1", "1.0", "01", "spam", "spam", "spam.", "ＳＰＡＭ"]
    dataset = load_dataset(pd.DataFrame({"text": list("abcdefgh"), "label": labels}))
    assert dataset.classes == ("01", "1", "spam")


def test_a_text_past_the_limit_is_refused():
    too_long = "b" * (MAX_CHARACTERS + 1)
    with pytest.raises(DataError, match="row 1: the text has 2,000,001 characters"):
        load_dataset(pd.DataFrame({"text": ["a", too_long], "label": ["x", "y"]}))
