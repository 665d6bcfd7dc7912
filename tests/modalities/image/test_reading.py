import shutil
from pathlib import Path

import pytest
from PIL import ImageEnhance, ImageOps

import crowdclean
from crowdclean import DataError, SettingsError
from crowdclean.data.pictures import store_picture
from crowdclean.modalities.image.document import PICTURE
from crowdclean.modalities.image.duplicates import find_copies
from tests.support.pictures import describe_picture_study, draw_scene


def load(**sections):
    return crowdclean.load_study(describe_picture_study(**sections)).dataset


def test_ids_are_paths_and_companion_files_are_left_out():
    describe_picture_study()
    for name in ("bee/.DS_Store", "bee/Thumbs.db", "bee/00.xmp", "README.md"):
        Path("bugs/train", name).write_text("no picture")
    dataset = load()
    assert dataset.train.ids[:2] == ("bee/00.png", "bee/01.png")
    assert len(dataset.train) == 16
    assert any("left out as no pictures: 1 file" in note.text for note in dataset.notes)


def test_a_file_that_cannot_be_read_is_never_dropped_in_silence():
    describe_picture_study()
    Path("bugs/ood/bee/IMG_1.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    with pytest.raises(DataError, match=r"IMG_1\.HEIC: .*Save it again as JPEG"):
        load()


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"data": {"train": "bugs"}}, "several splits. Name .*train"),
        ({"data": {"train": "bugs/train/bee"}}, "holds no pictures. Put each in a folder"),
        ({"data": {"train": "bugs/train/bee/00.png"}}, "is no folder"),
        ({"data": {"images": False}, "simulate": {}}, "holds pictures. Add images = true"),
        ({"simulate": {"masks": "elsewhere"}}, "no mask of a training picture, such as train"),
    ],
)
def test_a_wrong_folder_is_refused_with_the_way_out(sections, message):
    study = describe_picture_study(**sections)
    if not study["data"]["images"]:
        del study["model"]
    with pytest.raises(DataError, match=message):
        crowdclean.load_study(study)


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"model": {"kind": "naive-bayes"}}, "cannot read pictures"),
        ({"arm": {"explainer": "contributions"}}, "mixes its concepts"),
        ({"gold": [{"name": "cut", "patterns": "x"}]}, "Use masks"),
        ({"data": {"table": True}}, "pictures have no columns"),
        ({"data": {"images": False}}, "masks are for pictures"),
    ],
)
def test_settings_that_do_not_suit_pictures_are_refused(sections, message):
    with pytest.raises(SettingsError, match=message):
        load(**sections)


def test_near_duplicates_are_found_and_other_pictures_are_not():
    originals = [draw_scene(seed) for seed in range(20)]
    altered = [
        originals[0].resize((300, 225)),
        ImageOps.mirror(originals[1]),
        ImageEnhance.Brightness(originals[2]).enhance(0.9),
        originals[3].crop((1, 1, 119, 89)),
    ]
    others = [draw_scene(seed) for seed in range(20, 40)]

    def store(pictures):
        return [{PICTURE: store_picture(picture)} for picture in pictures]

    assert find_copies(store(altered + others), store(originals)) == {0, 1, 2, 3}


def test_a_resaved_training_picture_scores_nothing():
    describe_picture_study()
    draw_scene(0).save("bugs/train/bee/scene.png")
    draw_scene(0, (400, 300)).save("bugs/ood/bee/again.jpg")
    dataset = load()
    assert dataset.n_leaked == {"test": 0, "ood": 1}
    assert "bee/again.jpg" not in dataset.held_out["ood"].ids


def test_held_out_pictures_and_their_masks_have_no_say_in_the_concepts():
    before = load()
    shutil.rmtree("bugs/masks/ood")
    for number, file in enumerate([*Path("bugs/ood").glob("*/*"), *Path("bugs/test").glob("*/*")]):
        draw_scene(number).save(file)
    after = load()
    assert after.definitions == before.definitions
    assert after.lists == before.lists
    assert after.train == before.train


def test_the_shipped_photo_study_says_where_to_get_the_photos():
    with pytest.raises(DataError, match=r"not there\. Get them from https://github\.com/"):
        crowdclean.check("husky-wolf")
