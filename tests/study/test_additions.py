from pathlib import Path

import pandas as pd
import pytest

import crowdclean
from crowdclean import CrowdcleanError
from crowdclean.analysis.snapshot import Snapshot
from tests.support.simulations import GOLD, assert_same
from tests.support.studies import make_posts, write_study

ARM = {"branches": [3], "explainer": "contributions"}


def simulate(**sections):
    return crowdclean.simulate(write_study(ARM, **sections), jobs=1)


def write_news():
    """Write ten new posts, and two that are in the training data."""
    posts = pd.concat([make_posts(10, 7, shortcuts_hold=False), make_posts(40, 1).head(2)])
    posts.to_csv("news.csv", index=False)


def test_additions_score_as_if_planned_but_are_marked_and_never_primary():
    write_news()
    write_study()
    planned = simulate(data={"ood": {"ood": "ood.csv", "news": "news.csv"}}, gold=GOLD)
    results = simulate()
    added = results.replay(ood={"news": "news.csv"}, gold=GOLD, jobs=1)

    names = {"news, added later": "news", "topic, added later": "topic"}
    for table in ("curves", "gold", "baselines"):
        assert getattr(added, table).replace(names).equals(getattr(planned, table))
    assert added.snapshot.study.n_leaked["news, added later"] == 2
    primary = added.comparisons.query("primary").reset_index(drop=True)
    assert primary.equals(results.comparisons.query("primary").reset_index(drop=True))
    assert added.answer.headline == results.answer.headline
    assert "“news, added later” and “topic, added later”" in str(added.answer)
    assert "news, added later" in added.report("report.html").read_text(encoding="utf-8")
    assert Snapshot(results.snapshot.study).settings.splits == ["test", "ood"]

    added.export("package")
    assert_same(added, crowdclean.replay("package", jobs=1), ["curves", "gold", "comparisons"])


def test_a_study_without_an_out_of_domain_set_gets_no_verdict_from_a_later_one():
    write_news()
    results = simulate(data={"ood": {}})
    results.export("package")
    added = crowdclean.replay("package", ood={"news": "news.csv"}, jobs=1)
    assert added.answer.headline == results.answer.headline
    assert set(added.comparisons.query("primary")["split"]) == {"test"}
    assert added.compare_with("package").differing == ()


def test_a_later_gold_standard_does_not_train_on_held_out_documents():
    results = simulate()
    posts = pd.concat([pd.read_csv("train.csv"), pd.read_csv("ood.csv")])
    posts["text"] = posts["text"].str.replace(r"alpha|omega", "", regex=True)
    posts.to_csv("cleaned.csv", index=False)
    added = results.replay(gold=[{"name": "cleaned", "train": "cleaned.csv"}], jobs=1)
    assert len(added._prepared.dataset.gold_train["cleaned, added later"]) == 40


def test_additions_that_do_not_fit_are_refused():
    results = simulate()
    Path("other.csv").write_text("text,label\nhello,cooking\n")
    Path("renamed.csv").write_text("Message,Topic\nhello,space\n")
    for options, message in [
        ({"ood": {"a": "renamed.csv"}}, "no column 'text' or 'label'. Rename its columns"),
        ({"ood": {"a": "train.csv"}}, "no document that is not also in the training data"),
        ({"ood": {"a": "other.csv"}}, "cooking"),
        ({"gold": [{"name": "a"}]}, "exactly one of"),
        ({"gold": [{"name": "a", "patterns": "zzz"}]}, "matches nothing"),
    ]:
        with pytest.raises(CrowdcleanError, match=message):
            results.replay(jobs=1, **options)
