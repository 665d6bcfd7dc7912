import pytest

import crowdclean
from crowdclean.recruitment.invitations import remember_server_url
from crowdclean.web import create_app
from tests.support.chat import StandIn
from tests.support.labelling import LIVE, label_pages, start_cleaned
from tests.support.modalities import describe_study_of, make_rows
from tests.support.servers import serve_in_thread


@pytest.fixture
def label(run, sqlite_store):
    return lambda *options: run("label", "tiny", "--db", sqlite_store.url, *options)


def test_a_running_server_takes_the_labels_and_a_second_run_prints_the_result(sqlite_store, label):
    study = start_cleaned(sqlite_store)
    with serve_in_thread(create_app(sqlite_store)) as url:
        remember_server_url(study, url)
        printed = label("--documents", 10, "--no-browser")
    assert "0 of 10 documents are labelled" in printed
    assert f"{url}/join/tiny-labels?key=" in printed
    assert printed.count("&team=command") == 1
    label_pages(sqlite_store.get_study("tiny-labels"))
    assert "is more accurate than the uncleaned model: +100.0 points (95% interval" in label()


def test_simulated_labels_say_so_and_never_stand_in_for_other_labels(sqlite_store, label):
    start_cleaned(sqlite_store)
    LIVE[["text", "label"]][::-1].to_csv("truth.csv", index=False)
    LIVE[1:].to_csv("short.csv", index=False)
    assert "With simulated labellers, on the 40" in label("--simulate", "truth.csv")
    assert "−100.0 points" in label("--simulate", "truth.csv", "--error", 1)
    assert "lacks the unlabelled document 'post0'" in label("--simulate", "short.csv")
    assert "Add --simulate" in label("--error", 0.1)
    gains = crowdclean.open_results("tiny", db=sqlite_store.url).gains
    assert gains[["labellers", "gain"]].to_numpy().tolist() == [["simulated", 1], ["simulated", -1]]


def test_model_workers_label_from_the_page_and_are_named(sqlite_store, label):
    server = StandIn()
    with serve_in_thread(server.app) as server.url:
        start_cleaned(sqlite_store, simulate=server.describe())
        printed = label("--model-workers", "--documents", 7)
    assert "With labels by model workers, on the 40" in printed
    pages = "".join(server.read_pages())
    assert sum(text in pages for text in set(LIVE["text"])) == 7


@pytest.mark.parametrize("kind", ["table", "image"])
def test_rows_and_pictures_give_the_gain_that_their_true_labels_do(kind, sqlite_store, label):
    study = describe_study_of(kind, {"branches": [1], "explainer": "random"})
    if kind == "table":
        truth = "truth.csv"
        make_rows(20, 3).to_csv(truth, index=False)
        make_rows(20, 3).drop(columns="label").to_csv("live.csv", index=False)
        study["data"]["unlabelled"] = "live.csv"
        study["simulate"]["error"] = 1.0
    else:
        truth = study["data"]["unlabelled"] = "bugs/ood"
    results = crowdclean.simulate(study, db=sqlite_store.url, jobs=1)
    assert "With simulated labellers" in label("--simulate", truth, "--model", "crowd/1")
    before, after = results.curves.query("split == 'ood' and metric == 'accuracy'")["mean"]
    gains = crowdclean.open_results("tiny", db=sqlite_store.url).gains
    assert gains["gain"].item() == pytest.approx(after - before)
    assert gains["n_differing"].item() > 0
