import numpy as np
import pandas as pd
import pytest
from lime.lime_image import LimeImageExplainer
from PIL import Image

import crowdclean
from crowdclean import DataError, ModelError
from tests.support.pictures import draw_scene

SCENE = np.asarray(draw_scene(0))


def judge_redness(pictures):
    """A model that answers by how much redder than blue the top left corner is."""
    pixels = np.array([np.asarray(picture) for picture in pictures], dtype=float)
    corner = pixels[:, :45, :60]
    probability = 1 / (1 + np.exp(-(corner[..., 0] - corner[..., 2]).mean(axis=(1, 2)) / 20))
    return np.column_stack([1 - probability, probability])


def test_the_weights_agree_with_the_lime_package():
    [ours] = crowdclean.explain(judge_redness, [SCENE], words=None, samples=1000)
    theirs = LimeImageExplainer(random_state=0).explain_instance(
        SCENE,
        judge_redness,
        labels=[ours.label],
        top_labels=None,
        hide_color=127,
        num_samples=1000,
        segmentation_fn=lambda picture: ours.segments,
    )
    expected = dict(theirs.local_exp[ours.label])
    assert set(list(ours.weights)[:3]) == set(list(expected)[:3])
    found = [ours.weights.get(region, 0) for region in expected]
    assert found == pytest.approx(list(expected.values()), abs=0.1 * max(map(abs, found)))


def test_a_random_explanation_depends_only_on_the_pixels():
    pictures = [draw_scene(0), draw_scene(0), draw_scene(1)]
    first, same, other = crowdclean.explain(judge_redness, pictures, "random")
    assert first.weights == same.weights != other.weights


def test_only_regions_that_the_model_looks_at_get_a_weight():
    [explanation] = crowdclean.explain(judge_redness, [SCENE], words=None, samples=300)
    assert explanation.segments.shape == SCENE.shape[:2]
    assert set(explanation.weights) <= set(explanation.segments[:45, :60].ravel())
    assert len(explanation.weights) > 3


@pytest.mark.parametrize(
    "picture", [SCENE, SCENE / 255, SCENE.astype(np.float32), SCENE[..., 0], draw_scene(0)]
)
def test_the_model_gets_small_batches_in_the_form_that_it_was_given(picture):
    batches = []

    def model(copies):
        batches.append(copies)
        brightness = np.array([np.asarray(copy).mean() for copy in copies]) / 255
        return np.column_stack([brightness, 1 - brightness])

    crowdclean.explain(model, [picture], samples=100)
    assert max(map(len, batches)) == 32
    copy = batches[1][0]
    assert isinstance(copy, Image.Image) == isinstance(picture, Image.Image)
    assert np.asarray(copy).dtype == np.asarray(picture).dtype
    is_changed = ~np.isclose(np.asarray(copy), np.asarray(picture))
    assert np.unique(np.asarray(copy)[is_changed].round(3)) in (127, 127.5, 0.5)


def test_an_explanation_does_not_depend_on_its_company():
    other = np.asarray(draw_scene(1, (70, 200)))
    [alone] = crowdclean.explain(judge_redness, [SCENE], samples=200)
    assert crowdclean.explain(judge_redness, [other, SCENE], samples=200)[1] == alone


def test_a_notebook_shows_the_picture_with_its_regions():
    draw_scene(0).save("scene.png")
    [explanation] = crowdclean.explain(judge_redness, ["scene.png"], words=3, samples=200)
    html = explanation._repr_html_()
    assert html.count('<g class="region') == 3
    assert 'href="data:image/jpeg' in html
    assert f"Region {next(iter(explanation.weights))}" in html


@pytest.mark.parametrize("alone", [SCENE, draw_scene(0)])
def test_one_picture_must_be_in_a_list(alone):
    with pytest.raises(DataError, match="as a list"):
        crowdclean.explain(judge_redness, alone)


def test_channels_first_is_refused():
    with pytest.raises(DataError, match=r"\(height, width, 3\)"):
        crowdclean.explain(judge_redness, [SCENE.transpose(2, 0, 1)])


def test_rules_cannot_speak_of_superpixels():
    with pytest.raises(ModelError, match="belongs to one picture"):
        crowdclean.explain(judge_redness, [SCENE] * 3, "rules")


@pytest.mark.parametrize(
    ("picture", "grey"),
    [
        (SCENE / 127.5 - 1, 0),
        ((SCENE / 255 - 0.45) / 0.225, 0),
        (SCENE / 250 - 0.01, 0.5),
        (SCENE[..., :1], 127),
        (SCENE[..., 0] > 127, 0),
    ],
)
def test_an_array_that_was_prepared_for_a_network_is_blanked_on_its_own_scale(picture, grey):
    blanks = set()

    def model(copies):
        blanks.update(copies[~np.isclose(copies, picture)].astype(float).round(6).tolist())
        return np.full((len(copies), 2), 0.5)

    crowdclean.explain(model, [picture], samples=10)
    assert blanks == {grey}


def test_a_column_of_files_is_read_as_pictures():
    draw_scene(0).save("scene.png")
    listed = crowdclean.explain(judge_redness, ["scene.png"], samples=50)
    assert crowdclean.explain(judge_redness, pd.Series({7: "scene.png"}), samples=50) == listed
    with pytest.raises(DataError, match="as a list"):
        crowdclean.explain(judge_redness, "scene.png")
