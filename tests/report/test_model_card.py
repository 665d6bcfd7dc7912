import pytest

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.markdown import escape
from crowdclean.report.results import Results
from tests.support.labelling import ALL_SHORTCUTS, LIVE, label_pages, start_cleaned, start_labels
from tests.support.marking import mark, start_list
from tests.support.modalities import make_mixed_data
from tests.support.simulations import simulate


def write_card(study, model=None):
    return Results(Snapshot(study)).card(model)


def read_row(card, name):
    [row] = [line for line in card.splitlines() if line.startswith(f"| {name} |")]
    return [cell.strip() for cell in row.strip("|").split("|")][1:]


def test_a_card_has_the_data_the_marks_and_the_scores_beside_the_baselines(sqlite_store):
    study = start_cleaned(sqlite_store)
    results = Results(Snapshot(study))
    card = results.card()
    headings = [line for line in card.splitlines() if line.startswith("## ")]
    assert headings == ["## Data", "## Marks", "## Scores", "## Limits"]
    assert f"Vetoed, {len(ALL_SHORTCUTS)} words: {', '.join(sorted(ALL_SHORTCUTS))}." in card

    def list_accuracies(table):
        return [f"{100 * value:.1f}" for value in table.query("metric == 'accuracy'")["value"]]

    shown = [cell.split()[0] for cell in read_row(card, "this model")]
    assert shown == list_accuracies(results.consensus)
    assert read_row(card, "no crowd: threshold reset") == list_accuracies(results.baselines)


def test_a_labelled_gain_is_only_on_the_card_of_the_model_that_was_labelled(sqlite_store):
    study = start_cleaned(sqlite_store)
    assert "It answers 40 of the 40 unlabelled documents differently" in write_card(study)
    assert "No labels show yet" in write_card(study)

    label_pages(start_labels(study))
    assert "100.0 points" in write_card(study)
    uncleaned = write_card(study, "uncleaned")
    assert "100.0 points" not in uncleaned
    assert "No worker's marks went into this model." in uncleaned
    assert "| uncleaned |" not in uncleaned

    mark(study, veto=["the"])
    assert "No labels show yet" in write_card(study)


VETOES = {"veto": sorted(ALL_SHORTCUTS)}
ENDORSEMENTS = {"endorse": ["rocket"]}
CLAIMS = {"retrained without", "are weighted", "without an intercept", "commonest", "shuffled"}


def list_claims(card):
    return {claim for claim in CLAIMS if claim in card.split("## Data")[0]}


@pytest.mark.parametrize(
    ("effect", "kind", "marks", "claims"),
    [
        ("remove", "logistic", VETOES, {"retrained without"}),
        ("focus", "logistic", VETOES, {"retrained without"}),
        ("focus", "logistic", ENDORSEMENTS, set()),
        ("focus", "logistic", VETOES | ENDORSEMENTS, CLAIMS - {"commonest", "shuffled"}),
        ("focus", "forest", VETOES | ENDORSEMENTS, {"retrained without"}),
    ],
)
def test_a_card_says_only_what_cleaning_did(sqlite_store, effect, kind, marks, claims):
    study = start_list(sqlite_store, {"effect": effect}, model={"kind": kind})
    mark(study, **marks)
    assert list_claims(write_card(study)) == claims
    assert not list_claims(write_card(study, "uncleaned"))


def test_a_card_counts_the_removed_words_and_says_when_none_is_left(sqlite_store):
    study = start_list(sqlite_store)
    mark(study, **VETOES)
    words = Results(Snapshot(study)).weights()["feature"].tolist()
    assert f"without {len(ALL_SHORTCUTS)} of the {len(words)} words." in write_card(study)
    mark(study, veto=words)
    assert list_claims(write_card(study)) == {"commonest"}


def test_the_card_of_a_control_says_that_its_decisions_were_shuffled():
    assert "shuffled" in list_claims(simulate({"control": "random-vetoes"}).card())
    assert "shuffled" not in list_claims(simulate().card())


def test_before_any_mark_a_card_claims_no_cleaning(sqlite_store):
    card = write_card(start_list(sqlite_store, data={"unlabelled": LIVE[["text"]]}))
    assert "This is the study's uncleaned model." in card
    assert not any(claim in card for claim in ("vetoed", "No labels show yet", "Workers whose"))


def test_a_card_says_that_a_model_of_texts_with_columns_reads_both(sqlite_store):
    card = write_card(start_list(sqlite_store, {"effect": "remove"}, data=make_mixed_data()))
    assert "weights of words and on the columns." in card


def test_a_gold_standards_card_says_how_it_was_made_and_with_which_classifier():
    arms = [{"name": "own", "model": {"kind": "naive-bayes"}}, {"name": "main"}]
    gold = [{"name": "cut", "patterns": ["alpha"]}]
    card = simulate([arm | {"branches": [1]} for arm in arms], gold=gold).card("cut")
    assert "regular expressions were cut. Its classifier is logistic regression" in card


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<b>a_b</b> | *c*", r"\<b\>a\_b\</b\> \| \*c\*"),
        ("![x](http://example.org)", r"![x\](http://example.org)"),
        ("one\n# two", r"one \# two"),
        ("- 1", r"\- 1"),
        ("81.0 [75.2, 86.5]", "81.0 [75.2, 86.5]"),
    ],
)
def test_a_name_stays_text_in_markdown(text, expected):
    assert escape(text) == expected
