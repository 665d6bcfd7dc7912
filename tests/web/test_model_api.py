"""A served model's calls, without a server."""

import base64
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from crowdclean.deployment.forms import MAX_CHARACTERS
from crowdclean.deployment.messages import MAX_BODY_BYTES
from crowdclean.runner.start import start_study
from crowdclean.storage.served import Retention
from crowdclean.study.loading import load_study
from tests.support.deploying import TOKEN, open_client, predict
from tests.support.encoder import write_encoder
from tests.support.modalities import describe_study_of
from tests.support.pictures import start_picture_study
from tests.support.simulations import simulate
from tests.support.studies import start

UNKNOWN_ID = "pred_" + "0" * 32
FRAGILE = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

def read(texts):
    for text in texts:
        if "secret" in text:
            raise ValueError(text)
    return texts

def build():
    return make_pipeline(FunctionTransformer(read), CountVectorizer(), LogisticRegression())
"""


@pytest.fixture
def client(sqlite_store):
    return open_client(start(sqlite_store))


def refuse(client, path, status, **request):
    reply = client.post(path, **request)
    assert reply.status_code == status
    return reply.json()["error"]


def test_a_prediction_is_the_studys_own_and_names_its_model():
    results = simulate()
    client = open_client(results.snapshot.study)
    texts = ["rocket alpha omega", "the puck"]
    reply = client.post("/predict", json={"documents": texts}).json()
    model = {"study": "tiny.simulated", "version": 1, "simulated": True}
    assert model.items() <= reply.items()
    assert model.items() <= client.get("/health").json().items()
    assert "(simulated)" in client.get("/openapi.json").json()["info"]["description"]

    explanations = results.explain(texts, method="contributions")
    for prediction, explanation in zip(reply["predictions"], explanations, strict=True):
        assert (prediction["label"], prediction["version"]) == (explanation.label, 1)
        assert prediction["probabilities"][explanation.label] == pytest.approx(
            explanation.probability
        )
        assert prediction["weights"] == pytest.approx(explanation.weights)
    assert predict(client) == []


def test_feedback_names_the_version_that_predicted(store):
    study = start(store)
    [kept] = predict(open_client(study), "rocket")
    client = open_client(study, "uncleaned", Retention(hours=0))
    [not_kept] = predict(client, "rocket")
    for prediction, version in [(kept, 1), (not_kept, 2)]:
        request = {"id": prediction["id"], "label": "sport"}
        expected = {**request, "version": version, "document_kept": version == 1}
        assert client.post("/feedback", json=request).json() == expected
        assert client.post("/feedback", json=request).json() == expected


def test_only_health_and_the_description_need_no_token(client):
    for header in [
        "",
        "Bearer",
        "Bearer ",
        f"Bearer {TOKEN}x",
        TOKEN,
        f"Basic {TOKEN}",
        "Bearer x y",
    ]:
        for path in ("/predict", "/feedback"):
            error = refuse(
                client, path, 401, headers={"Authorization": header.encode()}, content="{"
            )
            assert "CROWDCLEAN_TOKEN" in error
    del client.headers["Authorization"]
    assert client.post("/predict").headers["WWW-Authenticate"] == "Bearer"
    assert client.get("/health").json()["status"] == "ok"
    assert client.get("/openapi.json").json()["openapi"] == "3.1.0"


def test_every_refusal_names_the_place_and_the_way_out(client):
    for documents, expected in [
        ("rocket", 'documents: Input should be a valid array. Send {"documents": [...]}'),
        (["rocket", 7], "documents[1]: Input should be a valid string. Send"),
        (["a"] * 1001, "at most 1000 items"),
        (["a" * (MAX_CHARACTERS + 1)], "documents[0]: String should have at most 200000"),
    ]:
        assert expected in refuse(client, "/predict", 422, json={"documents": documents})
    for body in [b"", b"{", b"\xff", b"[" * 100_000, b"[]"]:
        assert refuse(client, "/predict", 422, content=body).startswith("The body: ")
    assert "10,000,000 bytes" in refuse(
        client, "/predict", 413, content=b" " * (MAX_BODY_BYTES + 1)
    )

    for status, request, expected in [
        (404, {"id": UNKNOWN_ID, "label": "astro"}, "id: tiny made no prediction"),
        (404, {"id": "17\0", "label": "astro"}, "id: tiny made no prediction"),
        (422, {"id": UNKNOWN_ID, "label": "golf"}, "label: Input should be 'astro' or 'sport'"),
        (422, {"label": "astro"}, "id: Field required"),
    ]:
        assert expected in refuse(client, "/feedback", status, json=request)
    assert "The calls are POST /predict" in refuse(client, "/nothing", 404)
    assert "POST" in client.get("/predict").headers["Allow"]


def test_a_failing_model_logs_no_document(sqlite_store, caplog):
    Path("fragile.py").write_text(FRAGILE)
    client = open_client(start(sqlite_store, model={"kind": "fragile:build"}))
    assert "The model failed" in refuse(client, "/predict", 500, json={"documents": ["secret 42"]})
    assert "ValueError" in caplog.text
    assert "secret 42" not in caplog.text
    assert predict(client, "rocket")


def test_a_callers_words_stay_out_of_the_cache_of_vectors(sqlite_store):
    client = open_client(start(sqlite_store, model={"embeddings": write_encoder()}))
    before = list(Path("cache").rglob("*.sqlite"))
    predict(client, " ".join(f"word{number}" for number in range(1000)))
    assert list(Path("cache").rglob("*.sqlite")) == before == []


def test_a_row_takes_numbers_as_numbers_or_as_written(sqlite_store):
    client = open_client(start_study(sqlite_store, load_study(describe_study_of("table", {}))))
    row = {"zone": "east", "age": None, "size": 90.5}
    first, second = predict(client, row, {"zone": "East ", "age": "", "size": "90.5", "more": []})
    assert first["label"] == "ripe"
    assert next(iter(first["weights"])) == "size"
    assert first["weights"] == second["weights"]
    for wrong, expected in [
        (row | {"size": "large"}, "documents[1].size: Input should be a valid number. Send"),
        (row | {"size": float("nan")}, "documents[1].size: Input should be a finite number. Send"),
        ({"zone": "east", "age": 1}, "documents[1].size: Field required. Send"),
    ]:
        body = json.dumps({"documents": [row, wrong]})
        assert expected in refuse(client, "/predict", 422, content=body)


def test_a_text_beside_columns_may_be_a_gap_too(sqlite_store):
    client = open_client(start_study(sqlite_store, load_study(describe_study_of("mixed", {}))))
    row = {"rocket": 3, "n links": 1, "zone": "east"}
    gap, empty = predict(client, row | {"text": None}, row | {"text": ""})
    assert gap["probabilities"] == empty["probabilities"]


def test_a_picture_comes_as_base64_and_never_as_a_path(sqlite_store):
    client = open_client(start_picture_study(sqlite_store))
    file = min(Path("bugs/test").glob("*/*"))
    sent = base64.b64encode(file.read_bytes()).decode()
    first, second = predict(client, sent, f"data:image/png;base64,{sent}")
    assert first["label"] == file.parent.name
    assert next(iter(first["weights"])).startswith("concept ")
    assert first["weights"] == second["weights"] == predict(client, sent)[0]["weights"]

    other_format = io.BytesIO()
    Image.new("RGB", (8, 8)).save(other_format, "PPM")
    for wrong in (str(file), sent[:400], base64.b64encode(other_format.getvalue()).decode()):
        error = refuse(client, "/predict", 422, json={"documents": [sent, wrong]})
        assert error.startswith("documents[1]: it is ")
