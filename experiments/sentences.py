"""The model of the shipped study `sentences`: logistic regression on sentence embeddings.

It has no weight for any word, so only an explainer that treats it as a black box will do.
"""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from crowdclean import embed_texts


def build(embeddings: str) -> Pipeline:
    """Return the unfitted pipeline. `embeddings` comes from `params` in the study file."""
    return make_pipeline(
        FunctionTransformer(embed_texts, kw_args={"model": embeddings}), LogisticRegression(C=10)
    )
