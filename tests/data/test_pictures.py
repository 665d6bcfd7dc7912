import base64
import io

import numpy as np
import pytest
from PIL import Image

from crowdclean import DataError
from crowdclean.data import pictures
from tests.support.pictures import draw_scene

ORIENTATION = 274
ARTIST = 315


def store(picture, name, **options):
    picture.save(name, **options)
    return pictures.store_picture(name)


def measure_difference(stored, expected):
    return np.abs(np.asarray(pictures.decode(stored), float) - np.asarray(expected)).mean()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.bmp", "a.tif", "A.JPEG"])
def test_every_format_gives_the_same_picture(name):
    scene = draw_scene(0)
    assert measure_difference(store(scene, name), scene) < 8


def test_a_phone_photo_is_turned_upright_and_loses_its_metadata():
    scene = draw_scene(0)
    tags = Image.Exif()
    tags[ORIENTATION] = 6
    tags[ARTIST] = "a private name"
    sideways = scene.transpose(Image.Transpose.ROTATE_90)
    stored = store(sideways, "a.jpg", exif=tags, comment="a private remark", quality=95)
    assert measure_difference(stored, scene) < 6
    assert b"private" not in base64.b64decode(stored.partition(",")[2])


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_becomes_white(mode):
    options = {"transparency": 0} if mode == "P" else {}
    stored = store(Image.new(mode, (20, 20), 0), "a.png", **options)
    assert measure_difference(stored, np.full((20, 20, 3), 255)) < 1


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        (Image.new("L", (20, 20), 100), "a.jpg"),
        (Image.new("I;16", (20, 20), 100 * 257), "a.png"),
        (Image.new("CMYK", (20, 20), (0, 0, 0, 155)), "a.jpg"),
    ],
)
def test_grey_stays_as_grey_as_it_is(picture, name):
    assert measure_difference(store(picture, name), np.full((20, 20, 3), 100)) < 2


@pytest.mark.parametrize(
    ("size", "stored_size"), [((1, 1), (1, 1)), ((2000, 1000), (384, 192)), ((3, 5000), (1, 384))]
)
def test_any_size_keeps_its_shape(size, stored_size):
    assert pictures.decode(store(draw_scene(0, size), "a.jpg")).size == stored_size


def test_arrays_on_any_usual_scale_give_the_same_picture():
    pixels = np.asarray(draw_scene(0))
    forms = [pixels, pixels / 255, pixels.astype(float), pixels.astype(int), draw_scene(0)]
    forms.append(pixels / 127.5 - 1)
    assert len(set(map(pictures.store_picture, forms))) == 1


@pytest.mark.parametrize("n_bytes", [0, 30, 1500])
def test_a_broken_file_is_named(tmp_path, n_bytes):
    whole = io.BytesIO()
    draw_scene(0).save(whole, "JPEG")
    (tmp_path / "cut.jpg").write_bytes(whole.getvalue()[:n_bytes])
    with pytest.raises(DataError, match=r"cut\.jpg: it is broken.*Save it again"):
        pictures.store_picture("cut.jpg")


@pytest.mark.parametrize("side", [10_000, 30_000])
def test_an_absurd_size_is_refused_from_the_header(tmp_path, side):
    Image.new("1", (8, 8)).save("huge.bmp")
    content = bytearray((tmp_path / "huge.bmp").read_bytes())
    content[18:26] = side.to_bytes(4, "little") * 2
    (tmp_path / "huge.bmp").write_bytes(content)
    with pytest.raises(DataError, match=r"huge\.bmp: it has more than 80 megapixels"):
        pictures.inspect_picture(tmp_path / "huge.bmp")
