"""A stored study's model behind a test client."""

import json

import httpx

from crowdclean.deployment.service import Service
from crowdclean.deployment.versions import store_version
from crowdclean.runner.start import restore_study
from crowdclean.storage.served import Retention
from crowdclean.study.prepared import PreparedStudy
from crowdclean.web.model_api import create_model_app

TOKEN = "a-token"
_DEFAULT_RETENTION = Retention()


def prepare(study):
    return PreparedStudy(restore_study(study))


def open_client(study, model=None, retention=_DEFAULT_RETENTION):
    """Return a client that holds the token, for a model of the study as it is now."""
    prepared = prepare(study)
    service = Service(study, prepared, store_version(study, prepared, model), retention)
    transport = httpx.WSGITransport(create_model_app(service, TOKEN))
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return httpx.Client(transport=transport, base_url="http://127.0.0.1", headers=headers)


def predict(client, *documents):
    reply = client.post("/predict", content=json.dumps({"documents": documents}))
    assert reply.status_code == 200, reply.text
    return reply.json()["predictions"]


def give_feedback(client, documents, labels):
    """Have each document predicted, and send its label."""
    for prediction, label in zip(predict(client, *documents), labels, strict=True):
        reply = client.post("/feedback", json={"id": prediction["id"], "label": label})
        assert reply.status_code == 200, reply.text
