"""The real server of a model, in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import crowdclean
from benchmarks.servers import ModelServer, find_free_port, is_listening, wait_until
from crowdclean.cli import app
from crowdclean.core.errors import CrowdcleanError
from crowdclean.deployment.messages import MAX_BODY_BYTES
from crowdclean.deployment.terms import choose_retention
from crowdclean.storage import Store
from crowdclean.web.deploying import _find_token
from tests.support.studies import describe_study

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")


@pytest.fixture(autouse=True)
def study(monkeypatch):
    monkeypatch.delenv("CROWDCLEAN_TOKEN", raising=False)
    return crowdclean.simulate(describe_study(), db="crowdclean.db", jobs=1).snapshot.study


def predict(client, text):
    return client.post("/predict", json={"documents": [text]}).json()["predictions"][0]


def read_database():
    return b"".join(file.read_bytes() for file in Path().glob("crowdclean.db*"))


def send_in_chunks(client, body):
    chunks = (body[start : start + 65_000] for start in range(0, len(body), 65_000))
    return client.post("/predict", content=chunks)


def check_against_description(server):
    options = ["--checks", "all", "--seed", "0", "--max-examples", "10", "--no-color"]
    header = f"Authorization: {server.headers['Authorization']}"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    run = subprocess.run([*command, *options, "-H", header], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 3" in run.stdout


def test_a_served_model_from_its_first_request_to_the_next_study(study, capfd):
    texts = [f"rocket SECRET{number}" for number in range(40)]
    with ModelServer("tiny", "--keep-feedback-days", 90) as first, first.connect() as client:
        assert first.printed["Model"].startswith("Version 1 of tiny.simulated (simulated)")
        assert first.printed["Serving"] == f"http://127.0.0.1:{first.port}"
        with ThreadPoolExecutor(8) as pool:
            ids = [answer["id"] for answer in pool.map(lambda text: predict(client, text), texts)]
        client.post("/feedback", json={"id": ids[0], "label": "sport"}).raise_for_status()
    # Leaving that block killed the server and its children with SIGKILL.

    with ModelServer("tiny", "--model", "uncleaned") as second, second.connect() as client:
        assert second.headers == first.headers
        assert "90 days" in second.printed["Documents"]
        for prediction_id in ids[1:]:
            reply = client.post("/feedback", json={"id": prediction_id, "label": "astro"})
            assert (reply.json()["version"], reply.json()["document_kept"]) == (1, True)
        crowdclean.open_results("tiny").export("results")
        exported = pd.read_csv("results/feedback.csv").set_index("id").loc[ids]
        assert exported["text"].tolist() == texts
        assert exported["label"].tolist() == ["sport"] + ["astro"] * 39

        body = b'{"documents": ["puck"]}'
        assert send_in_chunks(client, body.rjust(MAX_BODY_BYTES)).json()["version"] == 2
        assert send_in_chunks(client, body.rjust(MAX_BODY_BYTES + 1)).status_code == 413
        check_against_description(second)

        assert b"SECRET" in read_database()
        with study.write() as transaction:
            transaction.served.set_retention(choose_retention(study, 0, 0))
        wait_until(lambda: b"SECRET" not in read_database(), seconds=20)

        os.kill(second.process.pid, signal.SIGTERM)
        assert second.process.wait() == 0
        assert "Stopped" in second.process.stdout.read()
        assert not is_listening(second.port)
    assert capfd.readouterr().err == ""
    listed = CliRunner().invoke(app, ["versions", "tiny"]).output
    assert "(simulated)" in listed
    assert [line.split()[-2:] for line in listed.splitlines() if " crowd " in line] == [["40"] * 2]


def test_a_short_token_serves_only_this_machine(study, monkeypatch):
    monkeypatch.setenv("CROWDCLEAN_TOKEN", "secret")
    assert _find_token(study, "127.0.0.1") == _find_token(study, "::1") == "secret"
    with pytest.raises(CrowdcleanError, match="fewer than 16 characters"):
        _find_token(study, "0.0.0.0")
    monkeypatch.setenv("CROWDCLEAN_TOKEN", "sixteen-letters!")
    assert _find_token(study, "0.0.0.0") == "sixteen-letters!"


def test_a_deploy_that_cannot_start_says_why_and_stores_nothing(monkeypatch):
    def refuse(**options):
        with pytest.raises(CrowdcleanError) as error:
            crowdclean.deploy("tiny", **{"port": find_free_port(), "keep_hours": 0, **options})
        return str(error.value)

    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "Choose another with --port" in refuse(port=busy.getsockname()[1])
    assert "no version 1. It has none yet" in refuse(version=1)
    assert "not both" in refuse(version=1, model="crowd")
    assert "Did you mean 'uncleaned'" in refuse(model="unclean")
    assert "--keep-hours is nan" in refuse(keep_hours=float("nan"))
    assert "--keep-feedback-days is -1" in refuse(keep_feedback_days=-1)
    for token in ("", " ", "two words", "clé"):
        monkeypatch.setenv("CROWDCLEAN_TOKEN", token)
        assert "CROWDCLEAN_TOKEN is empty, or has" in refuse()

    with Store() as store, store.find_study("tiny").read() as transaction:
        assert transaction.versions.find() == []
        assert transaction.served.read_retention() == (24, 30)
