from pathlib import Path

import pandas as pd
import pytest

from crowdclean.data.records import from_frame
from crowdclean.modalities.text import proposing
from crowdclean.settings import read_settings
from crowdclean.study.template import write_study_file

ENGLISH = "The rocket went to the moon"
FRENCH = "La fusée est partie pour la lune"


def propose(text):
    Path("posts.csv").write_text(f"text,label\n{text},a\n{text},b\n", encoding="utf-8")
    write_study_file(Path("posts.csv"), Path("study.toml"))
    return read_settings(Path("study.toml"))


@pytest.mark.parametrize(("text", "reads_meaning"), [(ENGLISH, True), (FRENCH, False)])
def test_init_asks_for_endorsements_and_reads_the_meaning_of_english(text, reads_meaning):
    pytest.importorskip("onnxruntime")
    settings = propose(text)
    assert (settings.arm[0].pick, settings.arm[0].effect) == ("fresh", "focus")
    assert settings.arm[0].can_endorse
    assert bool(settings.model.embeddings) == reads_meaning


def test_without_the_extra_init_only_mentions_embeddings(plain_install):
    assert propose(ENGLISH).model.embeddings is None
    assert 'Needs the extra "embeddings"' in Path("study.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"Review": "ok", "address": "a street with a long name"}, "Review"),
        ({"post": "a rocket to the moon", "city": "Oslo"}, "post"),
        ({"age": "42", "city": "Oslo"}, None),
    ],
)
def test_the_text_column_is_proposed_by_name_and_then_by_length(row, expected):
    table = from_frame("posts", pd.DataFrame([{**row, "label": "a label with a long name"}]))
    proposal = proposing.propose(table, "label", None)
    assert (proposal and proposal.data["text"]) == expected
