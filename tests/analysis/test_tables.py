import pytest
from sklearn.metrics import confusion_matrix

from crowdclean import runner
from crowdclean.analysis import tables
from tests.support.hand_built import OOD_LABELS, HandBuilt, build_example, list_rows


def test_models_tell_endorsed_words_from_unmarked_ones(marked):
    table = tables.tabulate_models(marked).query("round > 0")
    assert list_rows(table, "model", "n_vetoed", "n_kept", "n_endorsed", "n_unmarked") == [
        ("three/1", 2, 1, 1, 1),
        ("two/1", 2, 2, None, None),
        ("three/2", 1, 2, 2, 1),
        ("three/1.1", 2, 1, 1, 3),  # The marks on "moon" cancel out.
        ("three/2.1", 1, 2, 2, 3),  # "moon" is left unmarked, but was endorsed before.
    ]


def test_models_count_their_own_and_their_inherited_decisions(example):
    table = tables.tabulate_models(example)
    columns = ["arm", "round", "model", "parent", "n_vetoed", "n_kept", "state"]
    assert list(table) == [*columns, "n_endorsed", "n_unmarked", "affected_by_exclusion"]
    assert list_rows(table, *columns) == [
        ("alone", 0, "alone/0", None, 0, 0, "grown"),
        ("crowd", 0, "crowd/0", None, 0, 0, "grown"),
        ("alone", 1, "alone/1", "alone/0", 1, 3, "grown"),
        ("crowd", 1, "crowd/1", "crowd/0", 2, 2, "grown"),
        ("crowd", 1, "crowd/2", "crowd/0", 2, 2, "grown"),
        ("crowd", 2, "crowd/1.1", "crowd/1", 4, 2, "grown"),
        ("crowd", 2, "crowd/1.2", "crowd/1", 4, 2, "grown"),
        ("crowd", 2, "crowd/2.1", "crowd/2", 3, 3, "grown"),
        ("crowd", 2, "crowd/2.2", "crowd/2", None, None, "collecting"),
    ]


def test_scores_list_the_gold_standards_and_then_the_arms(example):
    table = tables.tabulate_scores(example)
    accuracies = table.query("split == 'ood' and metric == 'accuracy'")
    assert list_rows(accuracies, "arm", "round", "model", "value") == [
        (None, 0, "gold/topic", 0.9),
        ("alone", 0, "alone/0", 0.4),
        ("crowd", 0, "crowd/0", 0.4),
        ("alone", 1, "alone/1", 0.5),
        ("crowd", 1, "crowd/1", 0.8),
        ("crowd", 1, "crowd/2", 0.6),
        ("crowd", 2, "crowd/1.1", 1.0),
        ("crowd", 2, "crowd/1.2", 0.7),
        ("crowd", 2, "crowd/2.1", 0.8),
    ]
    assert len(table) == 9 * 2 * 6  # Models, splits and metrics.


def test_predictions_give_the_probability_of_the_predicted_class(example):
    table = tables.tabulate_predictions(example)
    own = table.query("model == 'crowd/1' and split == 'test'")
    assert list_rows(own, "label", "predicted", "probability") == [
        ("astro", "astro", 0.8),
        ("astro", "sport", 0.7),
        ("sport", "sport", 0.7),
        ("sport", "sport", 0.7),
    ]
    assert own["document"].tolist() == list(example.labels["test"])
    assert len(table) == 9 * (4 + 10)


def test_simulated_scores_are_the_means_of_the_predictions(simulated):
    predictions = simulated.predictions
    is_right = predictions.eval("label == predicted")
    share_right = is_right.groupby([predictions["model"], predictions["split"]]).mean()
    accuracies = simulated.scores.query("metric == 'accuracy'").set_index(["model", "split"])
    assert share_right.to_dict() == pytest.approx(accuracies["value"].to_dict())


def test_the_confusion_matrix_has_true_classes_in_its_rows(example):
    counts = tables.count_confusion(example, example.find_model("uncleaned"), "ood")
    assert counts == [[2, 4], [2, 2]]
    assert counts == confusion_matrix(list(OOD_LABELS), list("ssssaassaa")).tolist()


def test_tasks_say_how_each_ended_and_whether_it_counts(example):
    table = tables.tabulate_tasks(example)
    assert list_rows(table, "arm", "round", "task", "worker", "model")[4:] == [
        ("crowd", 2, "w0005-1", "w0005", "crowd/2.1"),
        ("alone", 1, "w0006-1", "w0006", "alone/1"),
        ("alone", 1, "w0007-1", "w0007", "alone/1"),
        ("crowd", 2, "w0008-1", "w0008", "crowd/2.2"),
        ("crowd", 2, "w0009-1", "w0009", "crowd/2.2"),
    ]
    assert list_rows(table, "state", "used", "seconds", "remark")[6:] == [
        ("accepted", True, 30, None),
        ("failed check", False, 6.3, "failed an attention check"),
        ("leased", False, None, None),
    ]


def test_accepted_work_is_not_used_if_it_rests_on_excluded_work(sqlite_store):
    built = build_example(sqlite_store)
    runner.exclude_worker(built.study, "w0001", reason="a bot")
    table = tables.tabulate_tasks(built.take_snapshot())
    assert list_rows(table, "model", "state", "used", "remark")[:3] == [
        ("crowd/1", "excluded", False, "a bot"),
        ("crowd/2", "accepted", True, None),
        ("crowd/1.1", "accepted", False, "its model was discarded"),
    ]


def test_votes_include_those_that_are_not_used(example):
    table = tables.tabulate_votes(example)
    assert list(table) == ["arm", "round", "task", "worker", "feature", "vote", "model", "used"]
    assert list_rows(table)[-4:] == [
        ("alone", 1, "w0007-1", "w0007", "puck", "keep", "alone/1", True),
        ("crowd", 2, "w0008-1", "w0008", "moon", "veto", "crowd/2.2", False),
        ("crowd", 2, "w0008-1", "w0008", "north", "keep", "crowd/2.2", False),
        ("crowd", 2, "w0008-1", "w0008", "the", "keep", "crowd/2.2", False),
    ]
    assert len(table) == 4 * 4 + 4 * 3


def test_answers_are_as_the_worker_gave_them(example):
    table = tables.tabulate_answers(example)
    assert list(table)[4:7] == ["question", "item", "value"]
    assert list_rows(table)[:2] == [
        ("crowd", 1, "w0001-1", "w0001", "mark", "alpha", "veto", "crowd/1", True),
        ("crowd", 1, "w0001-1", "w0001", "mark", "moon", "keep", "crowd/1", True),
    ]
    assert table["used"].tolist() == [True] * 25 + [False] * 3


@pytest.mark.parametrize(
    "tabulate",
    [
        tables.tabulate_scores,
        tables.tabulate_predictions,
        tables.tabulate_tasks,
        tables.tabulate_votes,
        tables.tabulate_answers,
    ],
)
def test_an_empty_table_still_has_its_columns(sqlite_store, example, tabulate):
    table = tabulate(HandBuilt(sqlite_store).take_snapshot())
    assert table.empty
    assert list(table) == list(tabulate(example))
