import pandas as pd
import pytest

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.core.predicates import Predicate
from crowdclean.explainers.phrases import write_change, write_phrase
from crowdclean.settings import Wording
from crowdclean.web import create_app
from tests.support.studies import describe_study, start
from tests.support.visitor import Visitor

ROWS = pd.DataFrame(
    {
        "Emb": ["Sou", "Che"] * 20,
        "Pcl": [1.0, 2.0, 3.0, 1.0, 2.0] * 8,
        "Cst": "same",
        "label": [0, 1] * 20,
    }
)
DATA = {"train": ROWS, "test": None, "ood": None, "table": True}
NAMES = {
    "labels": {"0": "died", "1": "survived"},
    "columns": {"Emb": "port", "Pcl": "class", "Cst": "ship"},
    "values": {"Emb": {"Sou": "Dover", "Che": "Calais"}, "Pcl": {"1": "first", "2": "second"}},
}


@pytest.mark.parametrize("explainer", ["lime", "greedy", "rules"])
def test_a_worker_sees_only_plain_names_and_votes_on_the_columns(sqlite_store, explainer):
    start(sqlite_store, {"explainer": explainer, "marks": "both"}, data=DATA, wording=NAMES)
    page = Visitor(create_app(sqlite_store)).start()
    text = " ".join(page.text.split())
    assert "Emb" in page.words
    assert "answer: died" in text or "answer: survived" in text
    assert "port is Dover" in text or "port is Calais" in text
    for raw in ("Emb", "Pcl", "Cst", "Sou", "Che ", "1.0"):
        assert raw not in text


def test_a_value_is_named_in_every_kind_of_phrase():
    wording = Wording(columns={"Pcl": "class"}, values={"Pcl": {"2": "second", "": "crew"}})

    def read_out(*conditions):
        return write_phrase("Pcl", [Predicate("Pcl", *parts) for parts in conditions], wording)

    assert read_out(("==", 2.0)) == read_out((">=", 2), ("<", 3)) == "class is second"
    assert read_out((">=", 2)) == "class is 2 (second) or more"
    assert read_out(("missing",)) == "class is crew"
    assert write_change("Pcl", 2.0, wording) == "if it were second"
    assert write_change("Age", None, wording) == "if it were not known"


@pytest.mark.parametrize(
    ("data", "wording", "message"),
    [
        (DATA, {"columns": {"Embk": "port"}}, "no column 'Embk'. Did you mean 'Emb'"),
        (DATA, {"values": {"label": {"0": "died"}}}, "wording.values: workers see no column"),
        (DATA, {"values": {"Emb": {"Sous": "Dover"}}}, "'Emb' has no value 'Sous'. Did you mean"),
        (DATA, {"columns": {"Emb": "Pcl"}}, "would both be shown as 'Pcl'"),
        ({}, {"columns": {"rocket": "ship"}}, "documents have no columns"),
    ],
)
def test_a_name_for_something_unknown_or_taken_is_refused(data, wording, message):
    with pytest.raises(SettingsError, match=message):
        load_study(describe_study(data=data, wording=wording))
