"""How far a prediction falls when the regions that we or `lime` rank highest are blanked."""

from functools import partial

import numpy as np

import crowdclean
from benchmarks.picture_lime import GREY, SAMPLES, explain_with_lime, read_photos, train_pipeline

BLANKED_SHARES = (0.1, 0.2, 0.3)


def run():
    """Yield a row for each way to rank the regions. `lime` takes minutes for each photo."""
    photos = read_photos()
    pipeline = train_pipeline()
    rankings = {
        "ours": [_rank(pipeline, photo) for photo in photos],
        "lime": [_rank_with_lime(pipeline.predict_proba, photo) for photo in photos],
    }
    rankings["random"] = list(map(_shuffle, rankings["lime"]))
    for name, ranked in rankings.items():
        fall = np.mean(list(map(partial(_measure_fall, pipeline), photos, ranked)))
        yield {"regions": name, "fall, in points": f"{100 * fall:.1f}"}


def _rank(pipeline, photo):
    """Return each pixel's weight for the predicted class."""
    [explanation] = crowdclean.explain(pipeline, [photo], samples=SAMPLES, words=None)
    return _paint(explanation.segments, explanation.weights)


def _rank_with_lime(function, photo):
    explanation = explain_with_lime(function, photo)
    return _paint(explanation.segments, dict(explanation.local_exp[explanation.top_labels[0]]))


def _paint(segments, weights):
    return np.array([weights.get(region, 0) for region in range(segments.max() + 1)])[segments]


def _shuffle(pixel_weights):
    weights, regions = np.unique(pixel_weights, return_inverse=True)
    return np.random.default_rng(0).permutation(weights)[regions]


def _measure_fall(pipeline, photo, pixel_weights):
    """Return how far the predicted class's probability falls when equal areas are blanked."""
    strongest_first = np.argsort(-pixel_weights.ravel(), kind="stable")
    copies = [photo]
    for share in BLANKED_SHARES:
        pixels = photo.reshape(-1, 3).copy()
        pixels[strongest_first[: int(share * len(pixels))]] = GREY
        copies.append(pixels.reshape(photo.shape))
    whole, *blanked = pipeline.predict_proba(copies)
    return whole.max() - np.mean(blanked, axis=0)[whole.argmax()]
