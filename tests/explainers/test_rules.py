import json

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from tests.support.explained_models import (
    PASSENGERS,
    TEXTS,
    as_two_classes,
    train_on_passengers,
    train_on_texts,
)


def test_rules_recover_a_black_boxs_logic_and_hold_on_held_out_rows():
    box = train_on_passengers(DecisionTreeClassifier(random_state=0)).predict_proba
    rows = pd.DataFrame({"age": [3, 60], "fare": [0.1, 0.9], "deck": ["B", "A"]})
    child, rich = explain(box, rows, "rules", train=PASSENGERS)
    assert child.weights == {"age": 1}
    assert rich.weights == {"deck": 0.5, "fare": 0.5}
    assert child.rule.precision > 0.9
    assert rich.rule.precision > 0.9
    assert 0.5 < child.rule.coverage < 0.75

    written = json.loads(rich.rule.to_json())
    assert written["prediction"] is True
    assert written["threshold"] == 0.5
    assert {"feature": "deck", "op": "==", "constant": "A"} in written["predicates"]


def test_a_prediction_that_no_rule_covers_says_so():
    pipeline = train_on_texts(CountVectorizer(), LogisticRegression())
    covered, uncovered = explain(pipeline, [TEXTS[0], "rocket"], "rules", train=TEXTS)
    assert covered.rule.precision == 1
    assert uncovered.rule is None
    assert uncovered.weights == {}
    assert uncovered.remark == "No rule covers this prediction."


def test_a_rule_does_not_explain_its_exceptions_away_by_their_tickets():
    def model(rows):
        is_saved = (rows["age"] < 30) & (rows["ticket"] != "shared")
        return as_two_classes(0.1 + 0.8 * is_saved)

    rows = pd.DataFrame({"age": range(300), "ticket": [f"no. {number}" for number in range(300)]})
    rows.loc[[3, 8, 12, 17, 21], "ticket"] = "shared"
    [child] = explain(model, rows[:1], "rules", train=rows)
    assert list(child.weights) == ["age"]
