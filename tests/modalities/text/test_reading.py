from pathlib import Path

import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.records import from_frame
from crowdclean.modalities.text import reading
from crowdclean.settings import Data

DATA = Data(train="train.csv")


def test_a_sentence_is_one_document():
    assert reading.read_unlabelled_texts("to the moon", DATA) == (["1"], ["to the moon"])


def test_the_ids_in_a_text_file_are_line_numbers():
    Path("new.txt").write_text("moon\n\npuck\n")
    assert reading.read_unlabelled_texts("new.txt", DATA) == (["1", "3"], ["moon", "puck"])


def test_an_overlong_text_is_located(monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 5)
    table = from_frame("posts", pd.DataFrame({"text": ["moon", "rocket"]}))
    with pytest.raises(DataError, match="posts, row 1: the text has 6 characters"):
        reading.read_texts(table, DATA)


def test_a_list_may_have_bullets_quotes_and_separators():
    lines = ['- "Moon"; PUCK', "unheard, rink"]
    listed = reading.find_listed_words(lines, ["goal", "moon", "puck", "rink"])
    assert listed == {"moon", "puck", "rink"}
