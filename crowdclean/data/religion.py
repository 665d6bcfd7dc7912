"""The data of Ribeiro, Singh and Guestrin (2016), on atheism and Christianity.

The training and test splits are posts from two of the 20 Newsgroups (Lang 1995). The split that is
out of domain holds web pages on the same two topics.
"""

import gzip
import hashlib
import json
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from crowdclean.core.cache import find_data_folder
from crowdclean.core.errors import DataError
from crowdclean.data.formats import read_table
from crowdclean.data.table import Table

PAGES_URL = (
    "https://raw.githubusercontent.com/marcotcr/lime-experiments/"
    "0299269e44aa8dcb5c9a29ab1d78b702e6cbf122/religion_dataset.tar.gz"
)
PAGES_GIT_HASH = "3de9c408801bfd2be7f7da262b3335cfa7d66cc7"
# Pages in each class. The paper does not say which of the 1,000 Christian pages it used, so we
# take the first.
N_PAGES = 819
GROUPS = {"alt.atheism": "atheism", "soc.religion.christian": "christianity"}


class _Document(NamedTuple):
    id: str
    text: str
    label: str


def load() -> dict[str, Table]:
    """Return the splits "train", "test" and "ood", downloading those that are not yet on disk.

    Raises:
        DataError: A split is missing and cannot be downloaded.
    """
    folder = find_data_folder() / "religion"
    paths = {split: folder / f"{split}.jsonl.gz" for split in ("train", "test", "ood")}
    for split, path in paths.items():
        _download_if_missing(split, path)
    return {split: read_table(path) for split, path in paths.items()}


def _download_if_missing(split: str, path: Path) -> None:
    try:
        if path.exists():
            return
        if split == "ood":
            _save(path, _fetch_pages())
        else:
            _save(path, _fetch_posts(split))
    except OSError as error:
        raise DataError(
            f"{path} is missing and could not be downloaded ({error}). Connect to the internet, "
            "or set CROWDCLEAN_DATA to a folder that holds religion/train.jsonl.gz, "
            "test.jsonl.gz and ood.jsonl.gz."
        ) from None


def _fetch_posts(split: str) -> list[_Document]:
    """Return the split's newsgroup posts, sorted by id."""
    from sklearn.datasets import fetch_20newsgroups

    posts = fetch_20newsgroups(
        data_home=find_data_folder(), subset=split, categories=list(GROUPS), shuffle=False
    )
    documents = []
    for target, file, text in zip(posts.target, posts.filenames, posts.data, strict=True):
        group = posts.target_names[target]
        documents.append(_Document(id=f"{group}/{Path(file).name}", text=text, label=GROUPS[group]))
    return sorted(documents)


def _fetch_pages() -> list[_Document]:
    import pooch

    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "pages.tar.gz")
        download = pooch.HTTPDownloader(timeout=60)
        download(PAGES_URL, str(archive), None)
        if _hash_as_git_does(archive.read_bytes()) != PAGES_GIT_HASH:
            raise DataError(
                f"{PAGES_URL} is not the published archive: its hash differs. Try again later."
            )
        return _read_pages(archive)


def _hash_as_git_does(content: bytes) -> str:
    header = f"blob {len(content)}\0".encode()
    return hashlib.sha1(header + content).hexdigest()


def _read_pages(archive: Path) -> list[_Document]:
    """Return the pages, which are files such as `atheism/12.txt`, sorted by class and number."""
    pages = []
    with tarfile.open(archive) as tar:
        for member in tar:
            name = PurePosixPath(member.name)
            file = tar.extractfile(member)
            if file and _is_used_page(name):
                text = file.read().decode(errors="replace")
                pages.append((name.parent.name, int(name.stem), text))
    return [_Document(f"{label}/{number}", text, label) for label, number, text in sorted(pages)]


def _is_used_page(name: PurePosixPath) -> bool:
    return name.parent.name in GROUPS.values() and name.stem.isdigit() and int(name.stem) < N_PAGES


def _save(path: Path, documents: list[_Document]) -> None:
    """Write under another name first, so that an interruption leaves no half-written split."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with gzip.open(unfinished, "wt", encoding="utf-8") as file:
        for document in documents:
            file.write(json.dumps(document._asdict()) + "\n")
    unfinished.replace(path)
