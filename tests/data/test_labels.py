from pathlib import Path

import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from tests.support.datasets import load_dataset


def save(labels, name):
    frame = pd.DataFrame({"text": [f"post{n}" for n in range(len(labels))], "label": labels})
    match Path(name).suffix:
        case ".csv":
            frame.to_csv(name, index=False)
        case ".jsonl":
            frame.to_json(name, orient="records", lines=True)
        case ".parquet":
            frame.to_parquet(name)
    return name


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
@pytest.mark.parametrize("classes", [["astro", "sport"], [0, 1]])
def test_a_list_of_one_label_is_that_label_and_a_longer_one_is_refused(name, classes):
    labels = [[label] for label in classes * 2]
    assert load_dataset(save(labels, name)).classes == tuple(map(str, classes))
    with pytest.raises(DataError, match=r"[56]: label is \[.*exactly one class"):
        load_dataset(save([*labels, classes], name))
    with pytest.raises(DataError, match=r"[56]: label is empty"):
        load_dataset(save([*labels, []], name))


def test_an_interval_can_be_a_class():
    assert load_dataset(save(["[0, 10]", "(10, 20]"] * 2, "t.csv")).classes[1] == "[0, 10]"


def test_every_merging_of_labels_is_noted():
    train = save(["spam", "spam", "Spam", "spam.", "ham", "ham"], "t.csv")
    ood = pd.DataFrame({"text": ["new", "newer"], "label": ["HAM", "spam"]})
    notes = " ".join(note.text for note in load_dataset(train, ood=ood).notes if note.is_guess)
    assert "read as the class 'spam': 'Spam' (1 row), 'spam.' (1 row)." in notes
    assert "read as the class 'ham': 'HAM' (1 row)." in notes
