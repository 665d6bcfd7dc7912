"""Folders as people have them."""

import os
import tomllib
from pathlib import Path

import pytest

from crowdclean import DataError
from crowdclean.modalities.image.reading import list_pictures, read_unlabelled_pictures
from crowdclean.study.template import write_study_file
from tests.support.pictures import draw_scene


def put(*files):
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        draw_scene(0, (8, 8)).save(file)


def put_classes(*folders):
    put(*(f"{folder}/{name}/1.png" for folder in folders for name in ("cat", "dog")))


@pytest.mark.parametrize(
    "splits",
    [
        {"train": "p/Train", "test": "p/Test", "ood": "p/OOD"},
        {"train": "p/training_set/training_set", "test": "p/test_set/test_set"},
        {"train": "p/archive/train", "test": "p/archive/val"},
        {"train": "p/train", "ood": "p/test_ood"},
        {"train": "p/archive/images"},
    ],
)
def test_init_finds_the_splits_under_their_usual_names(splits):
    put_classes(*splits.values())
    write_study_file(Path("p"), Path("study.toml"))
    assert tomllib.loads(Path("study.toml").read_text())["data"] == {"images": True, **splits}


def test_trains_can_be_a_class_and_one_class_is_too_few():
    put("p/train/1.png")
    with pytest.raises(DataError, match="its documents lie in 1 folder"):
        write_study_file(Path("p"), Path("study.toml"))
    put("p/car/1.png")
    assert "2 classes" in write_study_file(Path("p"), Path("study.toml"))


@pytest.mark.parametrize("inner", ["elsewhere", "masks/train"])
def test_held_out_pictures_and_masks_never_become_a_class(inner):
    put_classes("p", f"p/{inner}")
    with pytest.raises(DataError, match="lies among the classes"):
        list_pictures(Path("p"), "label")


def test_links_are_followed_and_a_dead_one_is_named():
    put_classes("p")
    put("more/2.png")
    Path("p/cat/more").symlink_to(Path("more").resolve())
    Path("more/circle").symlink_to(Path("p").resolve())
    ids = list_pictures(Path("p"), "label").cells("id")
    assert list(ids) == ["cat/1.png", "cat/more/2.png", "dog/1.png"]

    Path("p/dog/lost.png").symlink_to("nowhere.png")
    with pytest.raises(DataError, match=r"lost\.png: there is no such file"):
        list_pictures(Path("p"), "label")


def test_loose_pictures_and_an_empty_class_are_reported():
    put_classes("p")
    put("p/loose.png")
    Path("p/fox").mkdir()
    loose, empty = list_pictures(Path("p"), "label").notes
    assert "no class's folder: 1 picture" in loose.text
    assert "fox: left out" in empty.text


def test_a_name_in_an_old_encoding_can_be_printed():
    put(os.fsdecode(b"p/caf\xe9.png"))
    assert read_unlabelled_pictures("p")[0] == ["caf?.png"]
