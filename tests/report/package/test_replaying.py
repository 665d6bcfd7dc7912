import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import crowdclean
from crowdclean import DataError, ModelError, runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.package.exporting import PublicTables
from crowdclean.report.results import TABLES, Results
from tests.support.old_databases import restore
from tests.support.own_models import write_model
from tests.support.pictures import describe_picture_study
from tests.support.simulations import GOLD, MIXED, NOISY, assert_same
from tests.support.studies import (
    arrive,
    describe_study,
    make_posts,
    send,
    start,
    train_all,
    write_study,
)

QUICK = {"branches": [2], "explainer": "random"}


def export(study):
    results = crowdclean.simulate(study, db="sqlite://", jobs=1)
    results.export("package")
    return results


def assert_replays(results, **options):
    replayed = crowdclean.replay("package", jobs=1, **options)
    public = PublicTables(results.snapshot)
    assert_same(public, replayed, [name for name in TABLES if name != "consensus"])
    assert_same(results, replayed, ["consensus", "curves", "shown"])
    for name, table in public.task_tables.items():
        pd.testing.assert_frame_equal(table, replayed.task_tables[name], check_exact=True)
    reproduction = replayed.compare_with("package")
    assert (reproduction.differing, reproduction.missing) == ((), ())
    assert replayed.snapshot.tags == results.snapshot.tags
    return replayed


def edit_settings(**model):
    file = Path("package/replay.json")
    package = json.loads(file.read_text(encoding="utf-8"))
    package["started"]["recorded"] |= model.pop("recorded", {})
    package["started"]["model"] |= model
    file.write_text(json.dumps(package), encoding="utf-8")


def test_the_export_and_the_data_give_every_table_again_elsewhere(monkeypatch):
    results = export(write_study(MIXED, gold=GOLD, simulate=NOISY))
    Path("elsewhere/data").mkdir(parents=True)
    shutil.move("package", "elsewhere")
    for split in ("train", "test", "ood"):
        shutil.move(f"{split}.csv", "elsewhere/data")
    monkeypatch.chdir("elsewhere")
    before = set(Path().rglob("*"))
    assert_replays(results)
    assert set(Path().rglob("*")) == before


def test_exclusions_and_text_that_looks_like_a_formula_come_back(sqlite_store):
    labels = {"astro": "=1+1", "sport": "'@a"}
    data = {}
    for seed, split in enumerate(["train", "test", "ood"]):
        data[split] = make_posts(30, seed).replace({"label": labels})
        data[split].to_csv(f"{split}.csv", index=False)
    arm = {"name": "-arm", "branches": [2, 1], "workers": 2, "aggregate": "dawid-skene"}
    study = start(sqlite_store, arm, data=data)
    for number in range(9):
        if number == 6:
            runner.exclude_worker(study, "w0001")
            train_all(study)
        send(study, arrive(study), [] if number == 0 else None)
        train_all(study)
    results = Results(Snapshot(study))
    results.export("package")

    replayed = crowdclean.replay("package", jobs=1)
    assert "discarded" in set(replayed.models["state"])
    assert_same(results, replayed, ["curves", "models", "votes", "predictions", "words"])
    assert replayed.compare_with("package").differing == ()


def test_a_named_table_needs_no_file_and_can_get_a_set_later():
    arm = {"name": "crowd", "branches": [2], "explainer": "contributions"}
    study = {"name": "rows", "data": {"dataset": "leaky-tumours", "table": True}, "arm": [arm]}
    results = export(study)
    assert_replays(results)

    rows = results._prepared.dataset.held_out["ood"]
    pd.DataFrame(rows.contents).assign(label=rows.labels, extra=1).to_csv("rows.csv", index=False)
    by_split = results.replay(ood={"new": "rows.csv"}, jobs=1).curves.groupby("split")["mean"]
    assert by_split.agg(list)["new, added later"] == by_split.agg(list)["ood"]


def test_a_study_of_the_first_release_is_exported_and_replayed():
    restore("v1", "sqlite:///old.db")
    results = crowdclean.open_results("tiny", db="old.db")
    results.export("package")
    write_study()
    assert_same(results.replay(jobs=1), crowdclean.replay("package", jobs=1))
    assert "crowdclean 0.1.0" in results.methods()


def test_pictures_keep_their_concepts_and_can_get_a_set_later():
    gold = [{"name": "animal", "masks": "bugs/masks"}]
    results = export(describe_picture_study({"branches": [2]}, gold=gold))
    assert_replays(results)
    added = crowdclean.replay("package", ood={"again": "bugs/ood"}, jobs=1)
    by_split = added.curves.groupby("split")["mean"].agg(list)
    assert by_split["again, added later"] == by_split["ood"]


@pytest.mark.parametrize(
    "arm",
    [
        {"task": "trust", "compare": ["uncleaned", "topic"]},
        {"task": "predict", "balance": "classes"},
        {"task": "rate"},
    ],
)
def test_a_task_that_does_not_retrain_gives_the_same_tables(arm):
    small = {"branches": [1], "workers": 3, "explainer": "contributions", "documents": 2}
    results = export(write_study(arm | small, gold=GOLD))
    assert len(assert_replays(results).task_tables[arm["task"]]) == 1


def test_an_exported_reanalysis_stays_one():
    simulated = crowdclean.simulate(write_study(QUICK), db="sqlite://", jobs=1)
    results = simulated.replay(effect="focus", jobs=1)
    results.export("package")
    assert "re-analysis" in assert_replays(results).snapshot.tags


def test_files_of_one_name_are_told_apart_by_their_hashes():
    for seed, folder in enumerate(["b", "a"], 5):
        Path(folder).mkdir()
        make_posts(10, seed).to_csv(f"{folder}/posts.csv", index=False)
    results = export(write_study(QUICK, data={"ood": {"b": "b/posts.csv", "a": "a/posts.csv"}}))
    assert_replays(results)


def test_missing_changed_and_damaged_files_are_named():
    export(describe_study(QUICK))
    with pytest.raises(DataError, match=r"needs 'train\.csv', 'test\.csv' and 'ood\.csv'"):
        crowdclean.replay("package")
    write_study()
    Path("package/curves.csv").write_text(Path("package/gold.csv").read_text())
    assert "curves DIFFER" in str(crowdclean.replay("package", jobs=1).compare_with("package"))

    make_posts(30, 99).to_csv("ood.csv", index=False)
    with pytest.raises(DataError, match=r"differs from the study's in 'ood' \(\S*ood\.csv\)\. "):
        crowdclean.replay("package")
    Path("package/replay.json").write_text('{"format": 2}')
    with pytest.raises(DataError, match="damaged, or from a later crowdclean"):
        crowdclean.replay("package")
    with pytest.raises(DataError, match=r"has no replay\.json"):
        crowdclean.replay(".")


def test_an_own_model_runs_only_from_code_that_the_reader_put_beside_the_data():
    results = export(write_study(QUICK, model=write_model()))
    assert_replays(results)

    code = Path("model.py").read_text()
    Path("model.py").write_text(f"{code}\nopen('ran', 'w').close()")
    with pytest.raises(ModelError, match="not the code that the study recorded"):
        crowdclean.replay("package")
    for name in ("train.csv", "test.csv", "ood.csv"):
        shutil.copy(name, "package")
    Path("package/model.py").write_text(code)
    with pytest.raises(ModelError, match="lies in the export"):
        crowdclean.replay("package", data="package")
    stored = json.loads(Path("package/replay.json").read_text())
    Path("package/replay.json").write_text(json.dumps(stored | {"code": {}}))
    with pytest.raises(ModelError, match="no record of its code"):
        crowdclean.replay("package")
    assert not Path("ran").exists()

    assert_replays(results, allow=["model:build"])
    assert Path("ran").exists()


def test_a_package_can_neither_carry_code_nor_name_any_installed_function():
    export(write_study(QUICK))
    carried = {"model": ["model.py", "open('ran', 'w').close()"]}
    edit_settings(kind="model:build", recorded={"own_modules": carried})
    with pytest.raises(ModelError, match=r"has no model\.py"):
        crowdclean.replay("package")
    edit_settings(kind="os:mkdir", params={"path": "ran"})
    with pytest.raises(ModelError, match="--allow os:mkdir"):
        crowdclean.replay("package")
    assert not Path("ran").exists()


def test_an_arms_own_model_needs_its_code_but_its_own_explainer_does_not():
    Path("mine.py").write_text("def explain(case):\n    return [1.0] * len(case.features)\n")
    own = {"name": "own", "explainer": "mine:explain", "pick": "random", "model": write_model()}
    results = export(write_study([QUICK, QUICK | own]))
    Path("mine.py").write_text("open('ran', 'w').close()")
    assert_replays(results)
    assert not Path("ran").exists()
    Path("model.py").unlink()
    with pytest.raises(ModelError, match=r"has no model\.py"):
        crowdclean.replay("package")
