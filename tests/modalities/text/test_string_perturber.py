import numpy as np

from crowdclean.modalities.text.string_perturber import StringPerturber
from crowdclean.models.classifier import Classifier


def test_a_copy_lacks_every_use_of_its_dropped_words_and_nothing_else():
    asked = []

    def model(texts):
        asked.extend(texts)
        return np.full((len(texts), 2), 0.5)

    text = "Moon, the puck & the moon!"
    perturber = StringPerturber(Classifier.wrap(model), [text])
    assert perturber.names == ["moon", "puck", "the"]
    perturber.predict_copies(0, np.array([0, 1, 1]), np.array([[1, 0, 1], [0, 1, 1]]))
    assert asked[1:] == ["Moon, & moon!", ", the puck & the !", text]
