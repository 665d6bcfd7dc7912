"""LIME for pictures beside the `lime` package: seconds a photo."""

from functools import partial

import numpy as np
from lime.lime_image import LimeImageExplainer
from PIL import Image

import crowdclean
from benchmarks.common import DATA, compare, measure
from benchmarks.pictures import describe

SAMPLES = 1000
NETWORK_SAMPLES = 200  # `lime` runs the network for each, and needs minutes for 1,000.
N_PHOTOS = 4
GREY = 127


def run():
    """Yield a row for a function that costs nothing, and one for our own model."""
    photos = read_photos()
    case = f"a function that costs nothing, {N_PHOTOS} photos, {SAMPLES:,} samples"
    yield {"case": case, **_compare_overhead(photos)}

    pipeline = train_pipeline()
    pipeline.predict(photos[-1:])  # Both sides find the network loaded.
    ours = measure(partial(crowdclean.explain, pipeline, photos[:1], samples=NETWORK_SAMPLES))
    peer = measure(partial(explain_with_lime, pipeline.predict_proba, photos[0], NETWORK_SAMPLES))
    case = f"our own model with its network, one photo, {NETWORK_SAMPLES} samples"
    yield {"case": case, **compare(ours, peer)}


def read_photos():
    """Return a few photos of husky_wolf as arrays."""
    files = sorted((DATA / "husky_wolf/ood").glob("*/*"))
    return [np.asarray(Image.open(file).convert("RGB")) for file in files[:: 40 // N_PHOTOS]]


def train_pipeline():
    """Return the uncleaned model of husky_wolf."""
    study = describe("husky_wolf", {"crowd": {"branches": [1]}})
    return crowdclean.simulate(study).pipeline("uncleaned")


def explain_with_lime(function, photo, samples=SAMPLES):
    """Return the `lime` package's explanation of the photo's predicted class."""
    # Batches of eight are too small for our cache of vectors, which would spare `lime` some work.
    return LimeImageExplainer(random_state=0).explain_instance(
        photo, function, top_labels=1, hide_color=GREY, num_samples=samples, batch_size=8
    )


def _compare_overhead(photos):
    def answer_at_once(copies):
        corners = np.asarray(copies)[:, 0, 0, 0] / 255
        return np.column_stack([corners, 1 - corners])

    ours = measure(partial(crowdclean.explain, answer_at_once, photos, samples=SAMPLES), repeats=3)
    peer = measure(lambda: [explain_with_lime(answer_at_once, photo) for photo in photos])
    return compare(ours / len(photos), peer / len(photos))
