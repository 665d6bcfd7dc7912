import pickle

import pytest

from crowdclean.core.words import cut_words, split_words
from crowdclean.modalities.table.learner import type_columns
from crowdclean.models.embeddings import embed_texts
from crowdclean.models.svm import RbfSVM


@pytest.mark.parametrize(
    ("module_in_release_0_1", "expected"),
    [
        ("crowdclean.words", split_words),
        ("crowdclean.words", cut_words),
        ("crowdclean.learning.columns", type_columns),
        ("crowdclean.learning.svm", RbfSVM),
        ("crowdclean.embeddings", embed_texts),
    ],
)
def test_what_an_exported_pipeline_names_is_still_found(module_in_release_0_1, expected):
    reference = f"c{module_in_release_0_1}\n{expected.__name__}\n.".encode()
    assert pickle.loads(reference) is expected
