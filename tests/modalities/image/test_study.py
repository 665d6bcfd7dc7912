"""Pictures through the whole loop."""

import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import crowdclean
from crowdclean import DataError, StudyError
from crowdclean.core.votes import Decisions
from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import restore_study, start_study
from crowdclean.study.prepared import PreparedStudy
from tests.support.pictures import describe_picture_study, draw_scene, start_picture_study

GOLD = [{"name": "masks", "masks": "bugs/masks"}]


def read_accuracy(table, column):
    return table.query("split == 'ood' and metric == 'accuracy'")[column].tolist()


def list_files(split):
    return sorted(Path("bugs", split).glob("*/*"))


@pytest.mark.parametrize(
    "arm",
    [
        {"effect": "remove"},
        {"effect": "focus", "workers": 2, "aggregate": "dawid-skene"},
        {"explainer": "greedy", "pick": "fresh"},
    ],
)
def test_a_crowd_takes_the_background_away(arm):
    results = crowdclean.simulate(describe_picture_study(arm, gold=GOLD), jobs=1)
    first, *_, last = read_accuracy(results.curves, "mean")
    assert first <= 0.1
    assert last >= 0.9
    assert read_accuracy(results.gold, "value") == [1]
    assert read_accuracy(results.baselines.query("name == 'pooled vector'"), "value") == [0]
    assert "the concepts inside the masks" in " ".join(results.answer.caveats)


def test_the_exported_model_is_the_one_that_was_scored_and_explains_by_concepts():
    results = crowdclean.simulate(describe_picture_study({"effect": "focus"}), jobs=1)
    files = list_files("ood")
    pipeline = pickle.loads(pickle.dumps(results.pipeline()))
    right = pipeline.predict(files) == [file.parent.name for file in files]
    assert [right.mean()] == read_accuracy(results.consensus, "value")

    picture = Image.open(files[0])
    for given in (files[0], str(files[0]), picture, [np.asarray(picture)]):
        assert results.predict(given)["predicted"].tolist() == pipeline.predict(files[:1]).tolist()

    with pytest.raises(DataError, match="as a list"):
        pipeline.predict(np.asarray(picture))

    [explanation] = crowdclean.explain(pipeline, [picture.resize((200, 100))])
    assert explanation.segments.shape == (100, 200)
    weights = results.weights().set_index("feature")["weight"]
    assert explanation.weights
    for region in explanation.weights:
        assert region in explanation.segments
        assert weights[f"concept {region:02}"] > 0
    assert results.explain(picture) == crowdclean.explain(pipeline, [picture])


def test_the_report_shows_the_vetoed_concepts_and_each_picture_once():
    results = crowdclean.simulate(describe_picture_study(), jobs=1)
    html = results.report("report.html").read_text(encoding="utf-8")
    n_vetoed = int(re.search(r"Vetoed \((\d+)\)", html)[1])
    assert n_vetoed == (results.weights()["weight"] == 0).sum()
    assert "The uncleaned model says" in html
    addresses = re.findall(r'href="(data:image/[^"]*)"', html)
    assert len(addresses) == len(set(addresses)) > n_vetoed

    exported = {file.stem for file in (results.export("export") / "concepts").iterdir()}
    assert exported == set(results.weights()["feature"])


def test_what_lies_in_a_vetoed_concept_cannot_move_a_prediction():
    prepared = PreparedStudy(crowdclean.load_study(describe_picture_study()))
    vetoed = set(prepared.learner.features) - prepared.find_listed("bugs/masks")
    model = prepared.train(prepared.settings.arm[0], Decisions(dict.fromkeys(vetoed, -1.0)))
    before = model.predict("ood")
    is_vetoed = model.weighting.weights == 0
    for picture in prepared.learner.sums["ood"]:
        picture.sums[is_vetoed[picture.concepts]] = 99
    assert (model.predict("ood") == before).all()


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_closed_form_gives_what_the_model_says_of_each_copy(n_classes):
    study = describe_picture_study({"effect": "focus"})
    if n_classes == 3:
        Path("bugs/train/other").mkdir()
        for seed in range(4):
            draw_scene(seed).save(f"bugs/train/other/{seed}.png")
    prepared = PreparedStudy(crowdclean.load_study(study))
    decisions = Decisions({"concept 00": -1.0, "concept 01": 1.0})
    model = prepared.train(prepared.settings.arm[0], decisions)
    perturber = prepared.learner.make_perturber(model, "train", np.arange(4))
    for row in range(4):
        switches = np.arange(len(perturber.list_features(row)))
        masks = np.random.default_rng(row).integers(2, size=(len(switches), 50)).astype("f")
        masks[:, 0] = 0
        masks[:, 1] = 1
        quick = perturber.predict_copies(row, switches, masks)
        slow = MaskingPerturber.predict_copies(perturber, row, switches, masks)
        assert quick == pytest.approx(slow, abs=1e-5)
        assert quick[1] == pytest.approx(perturber.probabilities[row], abs=1e-5)


def test_a_started_study_keeps_its_concepts_and_needs_no_files(store):
    loaded = crowdclean.load_study(describe_picture_study(gold=GOLD))
    stored = start_study(store, loaded)
    again, _ = prepare_to_serve(describe_picture_study(gold=GOLD), store.url)
    start_study(store, again)
    shutil.rmtree("bugs")
    assert restore_study(stored).dataset == loaded.dataset


def test_a_changed_picture_is_refused_in_mid_study(sqlite_store):
    start_picture_study(sqlite_store)
    draw_scene(0).save(list_files("train")[0])
    again, _ = prepare_to_serve(describe_picture_study(), sqlite_store.url)
    with pytest.raises(StudyError, match="the data of 'train' differs"):
        start_study(sqlite_store, again)


def test_the_shipped_drawings_show_the_effect():
    accuracies = read_accuracy(crowdclean.simulate("bugs", jobs=1).curves, "mean")
    assert accuracies[0] < 0.1 < 0.85 < accuracies[-1]


def test_a_sweep_finds_what_a_simulation_does_also_for_a_forest_under_focus():
    arm = {"effect": "focus", "branches": [1], "samples": 50}
    model = {"kind": "forest", "params": {"n_estimators": 5}}
    study = crowdclean.load_study(describe_picture_study(arm, model=model))
    simulated = read_accuracy(crowdclean.simulate(study, jobs=1).curves, "mean")
    assert crowdclean.sweep(study, seeds=1, jobs=1).runs["accuracy"].tolist() == simulated
