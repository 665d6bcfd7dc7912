import hashlib
import io
import tarfile
from pathlib import Path

import pytest
from flask import Flask

from crowdclean.core.errors import DataError
from crowdclean.data import religion
from crowdclean.data.formats import read_table
from tests.support.servers import serve_in_thread
from tests.support.studies import make_posts


def pack(contents):
    """Return an archive of these files, laid out like the published one."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in contents.items():
            member = tarfile.TarInfo(f"religion_dataset/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_the_religion_pages_are_downloaded_checked_and_kept(monkeypatch):
    archive = pack(
        {
            "README.txt": b"about",
            "atheism/0.txt": b"no gods",
            "christianity/644.txt": b"bad \xff byte",
            "christianity/819.txt": b"one too many",
        }
    )
    git_hash = hashlib.sha1(b"blob %d\0%b" % (len(archive), archive)).hexdigest()
    app = Flask(__name__)
    app.add_url_rule("/pages.tar.gz", "pages", lambda: archive)
    monkeypatch.setenv("CROWDCLEAN_DATA", "data")
    Path("data/religion").mkdir(parents=True)
    for split in ("train", "test"):
        make_posts(4, 1).to_json(f"data/religion/{split}.jsonl.gz", orient="records", lines=True)

    with serve_in_thread(app) as url:
        monkeypatch.setattr(religion, "PAGES_URL", f"{url}/pages.tar.gz")
        with pytest.raises(DataError, match="its hash differs"):
            religion.load()
        monkeypatch.setattr(religion, "PAGES_GIT_HASH", git_hash)
        religion.load()

    pages = religion.load()["ood"]
    assert pages.rows == read_table(Path("data/religion/ood.jsonl.gz")).rows
    assert pages.cells("text") == ["no gods", "bad \ufffd byte"]
