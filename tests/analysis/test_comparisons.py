import pytest
from scipy import stats

from crowdclean.analysis.comparisons import tabulate_comparisons
from tests.support.hand_built import HandBuilt, list_rows

N_DOCUMENTS = 40


def predict(n_right):
    """Return predictions for documents that are all astro, of which the first ones are right."""
    return "a" * n_right + "s" * (N_DOCUMENTS - n_right)


def mark(n_right):
    return [1] * n_right + [0] * (N_DOCUMENTS - n_right)


def build_arms(store, n_right_by_arm, **sections):
    """Give each arm two equal paths, so that every comparison is a plain paired t-test."""
    arms = [{"name": name, "branches": [2]} for name in n_right_by_arm]
    built = HandBuilt(store, arms, labels="a" * N_DOCUMENTS, **sections)
    for name, n_right in n_right_by_arm.items():
        built.train(f"{name}/0", predict(20))
        for path in (1, 2):
            built.veto(f"{name}/{path}", [])
            built.train(f"{name}/{path}", predict(n_right))
    return built


def test_each_round_is_compared_with_the_start_the_gold_standards_and_earlier_arms(example):
    table = tabulate_comparisons(example, "ood", "accuracy")
    columns = ["arm", "round", "kind", "against", "difference", "paired", "finished"]
    assert list_rows(table, *columns) == [
        ("crowd", 1, "start", "uncleaned", 0.3, True, True),
        ("crowd", 1, "gold", "published", 0.15, False, True),
        ("crowd", 1, "gold", "topic", -0.2, True, True),
        ("crowd", 2, "start", "uncleaned", 0.425, True, False),
        ("crowd", 2, "gold", "published", 0.275, False, False),
        ("crowd", 2, "gold", "topic", -0.075, True, False),
        ("alone", 1, "start", "uncleaned", 0.1, True, True),
        ("alone", 1, "gold", "published", -0.05, False, True),
        ("alone", 1, "gold", "topic", -0.4, True, True),
        ("alone", 1, "arm", "crowd", -0.2, True, True),
        # Ties leave the reset with the predictions of round 0.
        ("crowd", 1, "baseline", "threshold reset", 0.3, True, True),
        ("crowd", 2, "baseline", "threshold reset", 0.425, True, False),
        ("alone", 1, "baseline", "threshold reset", 0.1, True, True),
    ]


def test_an_arm_with_one_path_is_not_tested(example):
    table = tabulate_comparisons(example, "ood", "accuracy").query("arm == 'alone'")
    rows = list_rows(table, "low", "high", "p", "p_corrected", "verdict")
    assert set(rows) == {(None, None, None, None, "one path")}


@pytest.mark.parametrize(("split", "metric"), [("test", "accuracy"), ("ood", "auc")])
def test_a_published_figure_is_only_an_accuracy_on_its_own_split(example, split, metric):
    table = tabulate_comparisons(example, split, metric)
    assert set(table["against"]) == {"uncleaned", "topic", "crowd", "threshold reset"}
    assert set(list_rows(table, "split", "metric")) == {(split, metric)}


def test_verdicts_rest_on_holms_correction_of_scipys_p_values(sqlite_store):
    gold = [{"name": "published", "accuracy": 0.5}]
    built = build_arms(sqlite_store, {"slight": 24, "harmful": 8}, gold=gold)
    table = tabulate_comparisons(built.take_snapshot(), "ood", "accuracy")
    tests = [
        stats.ttest_rel(mark(24), mark(20)),
        stats.ttest_rel(mark(24), [0.5] * N_DOCUMENTS),
        stats.ttest_rel(mark(8), mark(20)),
        stats.ttest_rel(mark(8), [0.5] * N_DOCUMENTS),
        stats.ttest_rel(mark(8), mark(24)),
        # Round 0 already predicts even shares, so the threshold reset is the same model.
        stats.ttest_rel(mark(24), mark(20)),
        stats.ttest_rel(mark(8), mark(20)),
    ]
    for row, test in zip(table.itertuples(), tests, strict=True):
        assert (row.low, row.high) == pytest.approx(tuple(test.confidence_interval()))
        assert row.p == pytest.approx(test.pvalue)

    # Each question is a family, in which the smaller of two p-values is doubled.
    assert table["primary"].all()
    assert (table["p_corrected"] / table["p"]).tolist() == pytest.approx([1, 1, 2, 2, 1, 1, 2])
    verdicts = ["better", "unclear", "worse", "worse", "worse", "better", "worse"]
    assert table["verdict"].tolist() == verdicts


def test_other_metrics_are_exploratory_and_corrected_all_together(sqlite_store):
    snapshot = build_arms(sqlite_store, {"slight": 24}).take_snapshot()
    table = tabulate_comparisons(snapshot, "ood", "balanced_accuracy")
    assert (table["p"] < 0.05).all()
    assert list_rows(table, "primary", "verdict") == [(False, "unclear")] * 2


def test_only_the_last_round_and_the_first_gold_standard_are_primary(example):
    table = tabulate_comparisons(example, "ood", "accuracy")
    assert list_rows(table[table["primary"]], "arm", "round", "against") == [
        ("crowd", 2, "uncleaned"),
        ("crowd", 2, "published"),
        ("crowd", 2, "threshold reset"),
    ]


def test_a_primary_family_counts_the_tests_that_are_still_to_come(sqlite_store):
    arms = [{"name": name, "branches": [2]} for name in ("quick", "slow")]
    built = HandBuilt(sqlite_store, arms, labels="a" * N_DOCUMENTS)
    built.train("quick/0", predict(20))
    for model in ("quick/1", "quick/2"):
        built.veto(model, [])
        built.train(model, predict(24))
    table = tabulate_comparisons(built.take_snapshot(), "ood", "accuracy")
    assert (table["p_corrected"] / table["p"]).tolist() == pytest.approx([2, 2])


def test_a_share_of_the_predictions_is_higher_or_lower_and_never_better(sqlite_store):
    snapshot = build_arms(sqlite_store, {"more": 36, "fewer": 4}).take_snapshot()
    table = tabulate_comparisons(snapshot, "ood", "share:astro").query("kind == 'start'")
    assert table["verdict"].tolist() == ["higher", "lower"]


def test_a_comparison_of_arms_also_waits_for_the_earlier_arm(sqlite_store):
    built = HandBuilt(sqlite_store, [{"name": "slow"}, {"name": "quick"}])
    built.train("slow/0", "ssssaassaa")
    built.train("quick/0", "ssssaassaa")
    for name in ("slow/1", "quick/1", "quick/2"):
        built.veto(name, [])
        built.train(name, "aaaaaassaa")
    table = tabulate_comparisons(built.take_snapshot(), "ood", "accuracy")
    assert list_rows(table.query("arm == 'quick'"), "against", "finished") == [
        ("uncleaned", True),
        ("slow", False),
        ("threshold reset", True),
    ]
