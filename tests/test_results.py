import csv
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import crowdclean
from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from tests.support.studies import (
    RELEVANT,
    arrive,
    describe_study,
    make_posts,
    send,
    start,
    train_all,
)

ARMS = [
    {"name": "paper", "branches": [5, 1, 1]},
    {
        "name": "ours",
        "branches": [5, 1, 1],
        "pick": "fresh",
        "effect": "focus",
        "aggregate": "dawid-skene",
        "workers": 3,
    },
]
GOLD = [{"name": "published", "accuracy": 0.4}, {"name": "topic", "keep": "relevant.txt"}]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("results"))
        return crowdclean.simulate(
            describe_study(ARMS, gold=GOLD, simulate={"error": 0.05}), jobs=1
        )


def test_the_export_has_the_contracts_tables_and_says_simulated(results):
    out = results.export("out")
    for name, columns in {
        "curves": "arm round split metric mean low high n",
        "gold": "name split metric value",
        "models": "arm round model parent n_vetoed",
        "votes": "arm round task worker feature vote",
    }.items():
        assert list(pd.read_csv(out / f"{name}.csv"))[: len(columns.split())] == columns.split()
    dictionary = (out / "README.md").read_text(encoding="utf-8")
    for path in out.glob("*.csv"):
        assert set(pd.read_csv(path)["origin"]) == {"simulated"}
        assert f"`{path.name}`" in dictionary
    manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
    assert (manifest["seed"], len(manifest["data_sha256"]["ood"]), manifest["simulated"]) == (
        0,
        64,
        True,
    )


def test_curves_are_the_means_of_the_scores_and_scores_of_the_predictions(results):
    keys = ["arm", "round", "split", "metric"]
    means = results.scores.groupby(keys)["value"].mean()
    curves = results.curves.set_index(keys)
    assert curves["mean"].to_dict() == pytest.approx(means.to_dict())
    assert ((curves["low"] <= curves["mean"]) & (curves["mean"] <= curves["high"])).all()
    right = (
        results.predictions.eval("label == predicted")
        .groupby([results.predictions["model"], results.predictions["split"]])
        .mean()
    )
    assert right.to_dict() == pytest.approx(
        results.scores.query("metric == 'accuracy'")
        .set_index(["model", "split"])["value"]
        .to_dict()
    )


def test_the_figures_in_the_report_are_those_of_the_export(results):
    html = results.report("report.html").read_text(encoding="utf-8")
    table = pd.read_csv(results.export("out") / "curves.csv")
    text = " ".join(re.sub(r"<[^>]+>", " ", html).split())
    for (arm, round, metric), rows in table[~table["metric"].str.startswith("share")].groupby(
        ["arm", "round", "metric"]
    ):
        form = ".3f" if metric == "auc" else ".1%"
        cells = [
            f"{row.mean:{form}} {row.low:{form}} to {row.high:{form}}"
            for row in rows.sort_values("split").itertuples()
        ]
        assert f"{arm} {round} {rows['n'].iloc[0]} {' '.join(cells)}" in text
    assert not re.search(r"<script|(src|href)=\"http", html)


def test_the_answer_says_who_beat_gold_and_what_qualifies_it(results):
    assert re.search(
        r"^Simulated: .*“ours” beat the gold standard “published” \(40.0%\) from round \d",
        results.answer.headline,
    )
    assert "share that list with the gold standard “topic”" in str(results.answer)


@pytest.mark.parametrize(
    ("arm", "sections", "words"),
    [
        ({"branches": [1, 1]}, {}, "had one path, which cannot show"),
        ({"branches": [4, 1]}, {"data": {"ood": make_posts(40, 7)}}, "made no clear difference"),
        (
            {"branches": [4, 1, 1]},
            {
                "data": {
                    "ood": pd.DataFrame(
                        {
                            "text": [f"alpha n{n}" for n in range(20)]
                            + [f"omega n{n}" for n in range(20)],
                            "label": ["astro"] * 20 + ["sport"] * 20,
                        }
                    )
                }
            },
            "made the model worse",
        ),
    ],
)
def test_no_claim_a_null_result_and_harm_are_said_plainly(arm, sections, words):
    assert words in crowdclean.simulate(describe_study(arm, **sections), jobs=1).answer.headline


@pytest.mark.parametrize("name", ["paper/2.1", "ours/3.1.1", "topic", "uncleaned"])
def test_any_model_comes_out_as_a_pipeline_with_the_recorded_scores(results, name):
    posts = make_posts(30, 3, shortcuts_hold=False)
    pipeline = results.pipeline(name)
    recorded = results.snapshot.scores[results.snapshot.find_model(name).id]["ood"]
    assert pipeline.score(posts["text"], posts["label"]) == pytest.approx(recorded["accuracy"])
    assert roc_auc_score(
        posts["label"], pipeline.predict_proba(posts["text"])[:, 1]
    ) == pytest.approx(recorded["auc"])


def test_the_consensus_outvotes_single_mistakes(results):
    weights = results.weights("ours")
    posts = make_posts(30, 3, shortcuts_hold=False)
    judged = weights.query("source in ('kept', 'vetoed')")
    assert len(judged) > 10
    assert judged["feature"].isin(RELEVANT).equals(judged["source"] == "kept")
    recorded = results.consensus.query("arm == 'ours' and split == 'ood' and metric == 'accuracy'")[
        "value"
    ].item()
    assert (
        (results.predict(posts["text"], "ours")["predicted"] == posts["label"]).mean()
        == recorded
        == 1
    )
    assert list(results.explain("alpha puck", "ours")[0].weights) == ["puck"]


def test_replaying_the_votes_gives_the_curves_exactly(results):
    again = results.replay(jobs=1)
    pd.testing.assert_frame_equal(again.curves, results.curves, check_exact=True)
    assert again.snapshot.tags == ["simulated"]


def test_a_live_study_replays_exactly_whenever_its_models_were_grown(sqlite_store):
    study = start(sqlite_store, {"branches": [4], "workers": 2, "aggregate": "dawid-skene"})
    for number in range(8):
        place = arrive(study)
        send(
            study,
            place,
            runner.read_content(study, place.task.model_id).features[:: number % 3 + 1],
        )
        train_all(study)
    live = Results(Snapshot(study))
    assert live.replay(jobs=1).snapshot.decisions == live.snapshot.decisions


def test_another_effect_is_labelled_as_a_reanalysis(results):
    again = results.replay(jobs=1, effect="focus")
    assert "re-analysis of stored votes with effect = 'focus'" in str(again.answer)
    assert set(pd.read_csv(again.export("out") / "curves.csv")["origin"]) == {
        "simulated, re-analysis"
    }
    assert not again.curves.query("arm == 'paper'").equals(results.curves.query("arm == 'paper'"))


def test_word_tables_count_what_was_voted(results):
    votes = results.votes.query("arm == 'paper'")
    rates = votes["vote"].eq("veto").groupby(votes["feature"]).mean()
    assert results.words.query("arm == 'paper'").set_index("feature")[
        "veto_rate"
    ].to_dict() == pytest.approx(rates.to_dict())
    vetoes = votes.query("vote == 'veto'")
    assert results.gold_match.query("arm == 'paper'")["precision"].item() == pytest.approx(
        1 - vetoes["feature"].isin(RELEVANT).mean()
    )
    assert results.agreement["alpha"].between(0.5, 1).all()


@pytest.mark.parametrize(
    ("form", "start"), [("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_charts_are_saved_for_a_paper(results, form, start):
    results.chart(
        "auc", x="minutes", beside=[results.replay(jobs=1)] if form == "svg" else []
    ).save(f"c.{form}")
    assert Path(f"c.{form}").read_bytes().startswith(start)


def test_an_unfinished_round_is_marked(sqlite_store):
    study = start(sqlite_store, {"branches": [3]})
    for _ in range(2):
        send(study, arrive(study))
    train_all(study)
    live = Results(Snapshot(study))
    assert live.curves.groupby("round")["finished"].all().tolist() == [True, False]
    assert "round 1 is unfinished" in live.answer.headline


def test_a_study_with_nothing_grown_yet_exports_and_reports(sqlite_store):
    from crowdclean.runner.start import start_study

    live = Results(
        Snapshot(start_study(sqlite_store, crowdclean.load_study(describe_study(gold=GOLD))))
    )
    assert pd.read_csv(live.export("out") / "curves.csv").empty
    assert "No model has been cleaned yet" in live.report("report.html").read_text(encoding="utf-8")


def test_text_stays_text_and_ids_stay_out_unless_asked_for(sqlite_store):
    labels = {"astro": "007", "sport": "<b>NA</b>"}
    data = {
        name: make_posts(30, seed).replace({"label": labels})
        for seed, name in enumerate(["train", "test", "ood"])
    }
    study = start(
        sqlite_store,
        {"name": "=<i>arm</i>", "branches": [1]},
        data=data,
        survey=[{"question": "Comments?"}],
    )
    send(study, place := arrive(study, "PID-SECRET"))
    runner.answer_survey(study, place.worker.id, {"Comments?": "=1+1"})
    train_all(study)
    live = Results(Snapshot(study))
    out = live.export("out")
    html = live.report("out/report.html").read_text(encoding="utf-8")

    def read(name):
        with (out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    assert read("workers.csv")[0]["survey: Comments?"] == "'=1+1"
    assert read("curves.csv")[0]["arm"] == "'=<i>arm</i>"
    assert {row["label"] for row in read("predictions.csv")} == set(labels.values())
    assert "<i>" not in html and "<b>NA" not in html
    assert not any("PID-SECRET" in path.read_text(encoding="utf-8") for path in out.iterdir())
    live.export(out, key=True)
    assert read("key.csv")[0]["participant"] == "PID-SECRET"


@pytest.mark.parametrize(
    "model", [{"ngrams": 2}, {"kind": "svm", "features": "counts"}, {"kind": "naive-bayes"}]
)
def test_several_out_of_domain_sets_and_three_classes_go_through_to_the_report(model):
    third = pd.DataFrame(
        {"text": [f"flour yeast oven{n} the" for n in range(10)], "label": "baking"}
    )
    away = {
        "web": make_posts(20, 3, shortcuts_hold=False),
        "only sport": make_posts(20, 4).query("label == 'sport'"),
    }
    data = {"train": pd.concat([make_posts(40, 1), third]), "ood": away}
    gold = [{"name": "published", "accuracy": {"web": 0.5, "test": 1}}]
    results = crowdclean.simulate(
        describe_study({"effect": "focus"}, data=data, model=model, gold=gold), jobs=1
    )
    metrics = results.curves.groupby("split")["metric"].agg(set)
    assert metrics["web"] - metrics["only sport"] == {"auc"}
    assert "out of domain (web)" in results.answer.headline
    assert "Out of domain (only sport)" in results.report("report.html").read_text(encoding="utf-8")
    assert len(pd.read_csv(results.export("out") / "gold.csv")) == 2
