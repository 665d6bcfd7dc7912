import numpy as np
import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.modalities.table.learner import type_columns
from tests.support.training import score_documents, train

PEOPLE = pd.DataFrame(
    {
        "id": range(40),
        "age": ["", "n/a", *map(str, range(38))],
        "sex": ["male", "female"] * 20,
        "label": ["no", "yes"] * 20,
    }
)
DATA = {"train": PEOPLE, "test": None, "ood": None, "table": True}


@pytest.mark.parametrize("kind", ["logistic", "svm", "naive-bayes", "forest"])
def test_a_table_model_takes_gaps_and_slips_and_never_reads_a_vetoed_column(kind):
    model = train(["id"], model={"kind": kind}, data=DATA)
    rows = pd.DataFrame(
        {"id": [1, 999, 1], "Age": [np.nan] * 3, "sex": ["female", "FEMALE ", "male"]}
    )
    first, second, third = score_documents(model, rows)[:, 1]
    assert first == second > 0.5 > third


def test_the_column_that_decides_the_class_has_all_the_effect():
    model = train(["id"], data=DATA)
    importances, dependence = model.learner.measure_feature_effects(model)
    assert importances["feature"].tolist() == ["sex", "age"]
    assert importances["importance"].iloc[1] == 0
    by_sex = dependence[dependence["feature"] == "sex"]
    assert by_sex["class"].tolist() == ["yes", "yes"]
    assert by_sex["value"].tolist() == ["female", "male"]
    assert by_sex["probability"].tolist() == pytest.approx([1, 0], abs=0.05)


def test_the_decimal_mark_applies_only_to_numbers_given_as_text():
    options = {"columns": ["typed", "real"], "spellings": {}, "decimal": ","}
    typed = type_columns([{"typed": "1,5", "real": 2.5}], **options)
    assert typed.to_numpy().tolist() == [[1.5, 2.5]]
    with pytest.raises(DataError, match="row 0: 'many' in 'typed' is not a plain number"):
        type_columns([{"typed": "many", "real": 2.5}], **options)
