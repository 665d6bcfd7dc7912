import gzip
from pathlib import Path

import pytest

from crowdclean.core import files
from crowdclean.core.errors import DataError
from tests.support.datasets import load_dataset


@pytest.mark.parametrize(
    "text",
    ["Watch™ Carolina against Buffalo", "sweet all things would seem\u0085 <br />", "🚀🚀 ¿¡€ §"],
)
def test_valid_utf_8_is_never_read_as_anything_else(text):
    Path("t.txt").write_text(text, encoding="utf-8")
    assert files.read_text(Path("t.txt")) == text


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    Path("large.csv.gz").write_bytes(gzip.compress(b"0" * 2**24))
    with pytest.raises(DataError, match="more than 1 MB"):
        load_dataset("large.csv.gz")
