"""One version of a model, answering requests and taking feedback."""

from typing import Any

from crowdclean.core.documents import TRAIN, Document
from crowdclean.core.errors import NotFoundError
from crowdclean.core.ids import is_prediction_id, make_prediction_id
from crowdclean.deployment import messages
from crowdclean.deployment.batching import Batcher
from crowdclean.deployment.forms import choose_form
from crowdclean.deployment.predicting import choose_predictor
from crowdclean.deployment.predictors import Prediction
from crowdclean.deployment.versions import train_version
from crowdclean.models.vector_cache import bypass_cache
from crowdclean.storage import StoredStudy
from crowdclean.storage.served import NewPrediction, Retention, Served
from crowdclean.storage.versions import Version
from crowdclean.study.prepared import PreparedStudy

# The most documents in one request. LIME asks the model about thousands of copies of each.
_MAX_DOCUMENTS = 1000
_MAX_DOCUMENTS_FOR_LIME = 100


class Service:
    """A version that has been trained again and checked. Any number of threads may call it.

    Attributes:
        study: The study that it belongs to.
        version: The version.
        retention: How long it keeps callers' documents.
        form: How callers send a document.
        max_documents: The most documents in one request.
        requests: The types of the requests that it takes.
        model: What every answer says of it.

    Raises:
        ModelError: The version no longer gives the answers that it gave when it was stored.
    """

    def __init__(
        self, study: StoredStudy, prepared: PreparedStudy, version: Version, retention: Retention
    ) -> None:
        self.study = study
        self.version = version
        self.retention = retention
        trained = train_version(study, prepared, version)
        self._predictor = choose_predictor(trained, prepared.modality)
        # A model that cannot answer fails now, and the first caller does not wait for imports.
        self._predictor.predict(trained.learner.splits[TRAIN].contents[:1])

        method = self._predictor.method
        self.form = choose_form(trained)
        self.max_documents = _MAX_DOCUMENTS_FOR_LIME if method == "lime" else _MAX_DOCUMENTS
        self.requests = messages.define_requests(self.form, study.classes, self.max_documents)
        self.model = messages.Model(
            study=study.name, version=version.number, simulated=study.simulated, explainer=method
        )
        self._batcher = Batcher(self._answer_requests)

    def predict(self, body: bytes) -> messages.PredictReply:
        """Return the answer to a request for predictions. They are stored before it returns.

        Raises:
            DataError: The request or one of its documents cannot be read.
        """
        requests = self.requests
        request: Any = messages.read_request(requests.predict, body, requests.predict_advice)
        predictions = self._batcher.run(request.documents) if request.documents else []
        return messages.PredictReply(predictions=predictions, **vars(self.model))

    def take_feedback(self, body: bytes) -> messages.FeedbackReply:
        """Store a prediction's true class. It is on the disk before this returns.

        Raises:
            DataError: The request cannot be read, or its label is no class.
            NotFoundError: No version of this study gave out the id.
        """
        requests = self.requests
        request: Any = messages.read_request(requests.feedback, body, requests.feedback_advice)
        receipt = None
        if is_prediction_id(request.id):
            with self.study.write() as transaction:
                add = transaction.served.add_feedback
                receipt = add(request.id, request.label, self.retention, transaction.now)
        if receipt is None:
            raise NotFoundError(
                f"id: {self.study.name} made no prediction {request.id[:60]!r}. "
                "Send an id that POST /predict gave."
            )
        return messages.FeedbackReply(
            id=request.id,
            label=request.label,
            version=receipt.version,
            document_kept=receipt.is_kept,
        )

    def check_health(self) -> messages.HealthReply:
        """Return which model this is, or raise a `StorageError` if the database does not answer."""
        with self.study.read():
            return messages.HealthReply(status="ok", **vars(self.model))

    def _answer_requests(self, requests: list[list[Any]]) -> list[list[messages.Prediction]]:
        """Return the predictions for each request, from one pass of the model and one commit."""
        documents = []
        for sent in requests:
            for number, value in enumerate(sent):
                documents.append(self.form.read(value, f"documents[{number}]"))
        with bypass_cache():  # What it holds of a caller's document would never expire.
            predictions = list(map(self._word, self._predictor.predict(documents)))
        self._store(documents, predictions)

        remaining = iter(predictions)
        return [[next(remaining) for _ in sent] for sent in requests]

    def _word(self, prediction: Prediction) -> messages.Prediction:
        classes = self.study.classes
        return messages.Prediction(
            id=make_prediction_id(),
            label=classes[prediction.label],
            probabilities=dict(zip(classes, prediction.probabilities, strict=True)),
            weights=prediction.weights,
            version=self.version.number,
        )

    def _store(self, documents: list[Document], predictions: list[messages.Prediction]) -> None:
        made = []
        for document, prediction in zip(documents, predictions, strict=True):
            made.append(NewPrediction(prediction.id, document, prediction.label))
        store = self.study.store
        # Predictions depend on nothing else in the study, so they need not take its lock.
        with store.begin(write=True, flush=False) as connection:
            served = Served(connection, self.study.id)
            served.add_predictions(self.version.id, made, self.retention, store.clock())
