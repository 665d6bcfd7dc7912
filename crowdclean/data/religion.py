"""The data of Ribeiro, Singh and Guestrin (2016): two newsgroups (Lang 1995), and web pages out of domain."""

import gzip
import hashlib
import json
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from crowdclean.core.cache import find_data_folder
from crowdclean.core.errors import DataError
from crowdclean.data.formats import read_table
from crowdclean.data.table import Table

PAGES_URL = (
    "https://raw.githubusercontent.com/marcotcr/lime-experiments/"
    "0299269e44aa8dcb5c9a29ab1d78b702e6cbf122/religion_dataset.tar.gz"
)
PAGES_GIT_HASH = "3de9c408801bfd2be7f7da262b3335cfa7d66cc7"
N_PAGES = 819  # A class. The paper does not say which of the 1,000 Christian pages it used; we take the first.
GROUPS = {"alt.atheism": "atheism", "soc.religion.christian": "christianity"}


def load() -> dict[str, Table]:
    """The three splits, downloaded on first use."""
    folder = find_data_folder() / "religion"
    paths = {split: folder / f"{split}.jsonl.gz" for split in ("train", "test", "ood")}
    for split, path in paths.items():
        try:
            if not path.exists():
                _save(path, _fetch_pages() if split == "ood" else _fetch_posts(split))
        except OSError as error:
            raise DataError(
                f"{path} is missing and could not be downloaded ({error}). Connect to the internet, or set "
                "CROWDCLEAN_DATA to a folder that holds religion/train.jsonl.gz, test.jsonl.gz and ood.jsonl.gz."
            ) from None
    return {split: read_table(path) for split, path in paths.items()}


def _fetch_posts(split: str) -> list[tuple[str, str, str]]:
    from sklearn.datasets import fetch_20newsgroups

    posts = fetch_20newsgroups(
        data_home=find_data_folder(), subset=split, categories=list(GROUPS), shuffle=False
    )
    groups = [posts.target_names[target] for target in posts.target]
    rows = zip(groups, posts.filenames, posts.data, strict=True)
    return sorted((f"{group}/{Path(file).name}", text, GROUPS[group]) for group, file, text in rows)


def _fetch_pages() -> list[tuple[str, str, str]]:
    import pooch

    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "pages.tar.gz")
        pooch.HTTPDownloader(timeout=60)(PAGES_URL, str(archive), None)
        content = archive.read_bytes()
        if hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() != PAGES_GIT_HASH:
            raise DataError(
                f"{PAGES_URL} is not the published archive: its hash differs. Try again later."
            )
        pages = []
        with tarfile.open(archive) as tar:
            for member in tar:
                name, file = PurePosixPath(member.name), tar.extractfile(member)
                if (
                    file
                    and name.parent.name in GROUPS.values()
                    and name.stem.isdigit()
                    and int(name.stem) < N_PAGES
                ):
                    pages.append(
                        (name.parent.name, int(name.stem), file.read().decode(errors="replace"))
                    )
    return [(f"{label}/{number}", text, label) for label, number, text in sorted(pages)]


def _save(path: Path, rows: list[tuple[str, str, str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with gzip.open(unfinished, "wt", encoding="utf-8") as file:
        file.writelines(
            json.dumps(dict(zip(("id", "text", "label"), row, strict=True))) + "\n" for row in rows
        )
    unfinished.replace(path)
