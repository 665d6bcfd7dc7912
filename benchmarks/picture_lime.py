"""LIME for pictures beside the `lime` package: time, and what blanking the top regions does."""

from functools import partial

import numpy as np
from lime.lime_image import LimeImageExplainer
from PIL import Image

import crowdclean
from benchmarks.common import DATA, compare, measure
from benchmarks.pictures import describe

SAMPLES = 1000
N_PHOTOS = 4  # `lime` takes minutes for each.
BLANKED_SHARES = (0.1, 0.2, 0.3)
GREY = 127


def run():
    """Yield a row for a function that costs nothing, and one for our own model."""
    files = sorted((DATA / "husky_wolf/ood").glob("*/*"))
    photos = [np.asarray(Image.open(file).convert("RGB")) for file in files[:: 40 // N_PHOTOS]]
    yield {"case": "outside a plain function", **_compare_overhead(photos), "fall": ""}

    study = describe("husky_wolf", {"crowd": {"branches": [1]}})
    pipeline = crowdclean.simulate(study).pipeline("uncleaned")
    yield {"case": "our own model, with its network", **_compare_own(pipeline, photos)}


def _compare_overhead(photos):
    def answer_at_once(copies):
        corners = np.asarray(copies)[:, 0, 0, 0] / 255
        return np.column_stack([corners, 1 - corners])

    ours = measure(partial(crowdclean.explain, answer_at_once, photos, samples=SAMPLES), repeats=3)
    peer = measure(lambda: [_rank_with_lime(answer_at_once, photo) for photo in photos], repeats=3)
    return compare(ours / len(photos), peer / len(photos))


def _compare_own(pipeline, photos):
    import torch

    torch.set_num_threads(1)
    pipeline.predict(photos[:1])  # Both sides find the network loaded.
    rankings = {"ours": [], "lime": []}
    our_seconds = peer_seconds = 0
    for photo in photos:
        our_seconds += measure(lambda photo=photo: rankings["ours"].append(_rank(pipeline, photo)))
        peer_seconds += measure(
            lambda photo=photo: rankings["lime"].append(
                _rank_with_lime(pipeline.predict_proba, photo)
            )
        )
    rankings["random"] = list(map(_shuffle, rankings["lime"]))

    falls = []
    for name, ranked in rankings.items():
        fall = np.mean(list(map(partial(_measure_fall, pipeline), photos, ranked)))
        falls.append(f"{name} {100 * fall:.1f}")
    times = compare(our_seconds / len(photos), peer_seconds / len(photos))
    return {**times, "fall": ", ".join(falls)}


def _rank(pipeline, photo):
    """Return each pixel's weight for the predicted class."""
    [explanation] = crowdclean.explain(pipeline, [photo], samples=SAMPLES, words=None)
    return _paint(explanation.segments, explanation.weights)


def _rank_with_lime(function, photo):
    # Batches of eight are too small for our cache of vectors, which would spare `lime` some work.
    explanation = LimeImageExplainer(random_state=0).explain_instance(
        photo, function, top_labels=1, hide_color=GREY, num_samples=SAMPLES, batch_size=8
    )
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
