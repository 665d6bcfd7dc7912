"""What no peer does, through Python, the command line and HTTP: on a small study, and on one of 622 models."""

import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

import crowdclean
from benchmarks.common import DATA, read, write_time
from tests.support.servers import Server, wait_until
from tests.support.visitor import Visitor

STUDY = """
name = "reviews"
data = {{ train = "train.csv", test = "test.csv", ood = "ood.csv" }}
gold = [{{ name = "listed", keep = "{words}" }}]
arm = [{{ name = "a", branches = {branches} }}, {{ name = "b", branches = {branches}, pick = "random" }}]
simulate = {{ relevant = "{words}" }}
"""
SIZES = {"10 models, 300 reviews": ([2, 1], 100), "622 models, 3,600 reviews": ([10, 5, 5], None)}


def run():
    columns = {}
    for size, design in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            columns[size] = dict(_measure(Path(folder), *design))
    for row in columns[size]:
        yield {
            "what": row,
            **{
                size: write_time(cells[row]) if row in cells else ""
                for size, cells in columns.items()
            },
        }


def _time(call, repeats=1):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return np.median(seconds)


def _measure(folder, branches, n_documents):
    for split, source in {
        "train": ("dvd", "train"),
        "test": ("dvd", "test"),
        "ood": ("books", "train"),
    }.items():
        read(*source).sample(frac=1, random_state=0)[:n_documents].to_csv(
            folder / f"{split}.csv", index=False
        )
    study, db = folder / "reviews.toml", folder / "crowdclean.db"
    study.write_text(
        STUDY.format(
            branches=branches, words=(DATA / "imdb_counterfactual/relevant.txt").as_posix()
        )
    )

    commands = [
        "--help",
        "demo",
        "init train.csv",
        "check reviews.toml",
        "simulate reviews.toml",
        "status",
    ]
    commands += [f"{each} reviews" for each in ("report", "export", "chart", "replay")]
    for command in [*commands, "predict reviews test.csv", "explain reviews test.csv --json"]:
        program = [sys.executable, "-m", "crowdclean", *command.split()]
        call = partial(subprocess.run, program, cwd=folder, check=True, capture_output=True)
        yield f"`crowdclean {command.split()[0]}`", _time(call, 5 if command == "--help" else 1)

    texts = read("dvd", "test")["text"][:n_documents]
    results = crowdclean.open_results("reviews", db=db)
    yield "Python: `check`", _time(partial(crowdclean.check, study))
    yield (
        "Python: `open_results` and `curves`",
        _time(lambda: crowdclean.open_results("reviews", db=db).curves),
    )
    yield "Python: `pipeline`", _time(results.pipeline)
    yield "Python: `predict`", _time(partial(results.predict, texts))
    yield "Python: `explain`", _time(partial(results.explain, texts))
    yield "Python: `report`", _time(partial(results.report, folder / "report.html"))
    yield "Python: `export`", _time(partial(results.export, folder / "export"))

    with Server(study, "--db", db) as server:
        boss, worker = Visitor(server.url), Visitor(server.url)
        boss.get(server.researcher_link)
        wait_until(lambda: worker.start("/join/reviews").words)

        def open_page(page=""):
            boss.client.get(f"/researcher/reviews.simulated/{page}").raise_for_status()

        yield "HTTP: the first dashboard page", _time(open_page)
        for name, page in {
            "curves": "",
            "AUC": "?metric=auc",
            "tree": "models",
            "a model": "models?model=a/1.1",
            "words": "words",
            "workers": "workers",
        }.items():
            yield f"HTTP: dashboard, {name}", _time(partial(open_page, page), 5)
        task_page = partial(worker.client.get, "/study/reviews")
        yield "HTTP: a task page", _time(task_page, 200)
        reloads = threading.Thread(target=_time, args=(open_page, 10))
        reloads.start()
        yield "HTTP: a task page while the dashboard reloads", _time(task_page, 200)
        reloads.join()
