"""LIME for a Hugging Face pipeline beside the `lime` package. Both mostly wait for the network."""

from functools import partial

import numpy as np
import transformers
from lime.lime_text import LimeTextExplainer

import crowdclean
from benchmarks.common import compare, measure, read, spread_by_length

NETWORK = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SAMPLES = 100
N_REVIEWS = 2
N_WORDS = (10, 60)


def run():
    """Yield a row for each length to which the reviews are cut."""
    pipeline = transformers.pipeline("text-classification", NETWORK)
    pipeline("Both sides find the network warm.")
    reviews = spread_by_length(read("kitchen", "test")["text"], N_REVIEWS)
    for n_words in N_WORDS:
        texts = [" ".join(review.split()[:n_words]) for review in reviews]
        ours = measure(partial(crowdclean.explain, pipeline, texts, samples=SAMPLES))
        peer = measure(partial(_explain_with_lime, pipeline, texts))
        case = f"DistilBERT, up to {n_words} words, {SAMPLES} samples"
        yield {"case": case, **compare(ours / len(texts), peer / len(texts))}


def _explain_with_lime(pipeline, texts):
    def predict(copies):
        probabilities = []
        for scores in pipeline(copies, top_k=None, batch_size=16):
            by_label = {score["label"]: score["score"] for score in scores}
            probabilities.append([by_label["NEGATIVE"], by_label["POSITIVE"]])
        return np.array(probabilities)

    explainer = LimeTextExplainer(random_state=0)
    for text in texts:
        explainer.explain_instance(text, predict, num_samples=SAMPLES)
