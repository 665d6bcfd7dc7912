import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.records import from_frame
from crowdclean.modalities.table import reading
from crowdclean.settings import Data

TABLE = from_frame("people", pd.DataFrame([{"": 0, "Name": "Ann", "age": 4, "Label": "yes"}]))


def ignoring(*columns):
    return Data(train="train.csv", table=True, ignore=list(columns))


def test_the_label_and_ignored_and_unnamed_columns_are_not_features():
    assert reading.list_feature_columns(TABLE, ignoring("name")) == ["age"]
    assert reading.read_rows(TABLE, ["age"]) == [{"age": "4"}]


@pytest.mark.parametrize(
    ("ignored", "message"),
    [(["nmae"], "there is no column 'nmae'"), (["name", "age"], "needs columns beside the label")],
)
def test_ignoring_an_unknown_column_or_every_column_is_refused(ignored, message):
    with pytest.raises(DataError, match=message):
        reading.list_feature_columns(TABLE, ignoring(*ignored))


def test_a_sentence_is_not_a_table():
    with pytest.raises(DataError, match="give a table"):
        reading.read_unlabelled_rows("to the moon", ignoring())


def test_a_listed_column_may_hold_a_separator():
    lines = ["- Weight, kg", "'AGE'; unheard"]
    listed = reading.find_listed_columns(lines, ["weight, kg", "age", "deck"])
    assert listed == {"weight, kg", "age"}
