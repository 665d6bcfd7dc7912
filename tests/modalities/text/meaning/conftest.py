import pytest

from crowdclean import load_study
from crowdclean.core.votes import MARK_EVIDENCE, Decisions
from crowdclean.study.prepared import PreparedStudy
from tests.support.encoder import write_encoder
from tests.support.studies import describe_study


@pytest.fixture
def train():
    """Train a model that reads meaning, after marks on some of the words."""
    encoder = write_encoder()

    def train(vetoed=("alpha", "omega", "the"), effect="focus", model=None, **sections):
        model = {"embeddings": encoder} | (model or {})
        study = load_study(describe_study({"effect": effect}, model=model, **sections))
        evidence = dict.fromkeys(["rocket", "orbit", "puck"], MARK_EVIDENCE)
        evidence |= dict.fromkeys(vetoed, -MARK_EVIDENCE)
        return PreparedStudy(study).train(study.settings.arm[0], Decisions(evidence))

    return train
