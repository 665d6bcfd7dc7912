"""Time what no peer does, through the command line, Python and HTTP, on two sizes of study."""

import subprocess
import sys
import tempfile
import threading
from functools import partial
from pathlib import Path

import crowdclean
from benchmarks.common import DATA, read, time_call, write_time
from benchmarks.servers import Server
from benchmarks.worker import open_client, reach_task

STUDY = """
name = "reviews"
data = {{ train = "train.csv", test = "test.csv", ood = "ood.csv" }}
gold = [{{ name = "listed", keep = "{words}" }}]
arm = [
    {{ name = "a", branches = {branches} }},
    {{ name = "b", branches = {branches}, pick = "random" }},
]
simulate = {{ relevant = "{words}" }}
"""
SIZES = {
    "10 models, 300 reviews": {"branches": [2, 1], "n_documents": 100},
    "622 models, 3,600 reviews": {"branches": [10, 5, 5], "n_documents": None},
}
# In this order, because the later commands read what `simulate` stored.
COMMANDS = [
    "demo",
    "init train.csv",
    "check reviews.toml",
    "simulate reviews.toml",
    "status",
    "report reviews",
    "export reviews",
    "chart reviews",
    "replay reviews",
    "predict reviews test.csv",
    "explain reviews test.csv --json",
]
DASHBOARD_PAGES = {
    "curves": "",
    "AUC": "?metric=auc",
    "tree": "models",
    "a model": "models?model=a/1.1",
    "words": "words",
    "workers": "workers",
}


def run():
    """Yield a row for each thing that is timed, with a column for each size of study."""
    rows = {}
    for size, design in SIZES.items():
        for what, seconds in _time_everything(**design):
            row = rows.setdefault(what, {"what": what})
            row[size] = write_time(seconds)
    yield from rows.values()


def _time_everything(branches, n_documents):
    """Yield the name and the seconds of each thing that is timed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        study = _write_study(folder, branches, n_documents)
        db = folder / "crowdclean.db"
        yield from _time_commands(folder)
        yield from _time_python(study, db, n_documents)
        yield from _time_http(study, db)


def _write_study(folder, branches, n_documents):
    splits = {
        "train": read("dvd", "train"),
        "test": read("dvd", "test"),
        "ood": read("books", "train"),
    }
    for split, reviews in splits.items():
        shuffled = reviews.sample(frac=1, random_state=0)
        shuffled[:n_documents].to_csv(folder / f"{split}.csv", index=False)
    words = DATA / "imdb_counterfactual/relevant.txt"
    study = folder / "reviews.toml"
    study.write_text(STUDY.format(branches=branches, words=words.as_posix()))
    return study


def _time_commands(folder):
    def run_command(*arguments):
        program = [sys.executable, "-m", "crowdclean", *arguments]
        subprocess.run(program, cwd=folder, check=True, capture_output=True)

    yield "`crowdclean --help`", time_call(partial(run_command, "--help"), repeats=5)
    for command in COMMANDS:
        arguments = command.split()
        yield f"`crowdclean {arguments[0]}`", time_call(partial(run_command, *arguments))


def _time_python(study, db, n_documents):
    texts = read("dvd", "test")["text"][:n_documents]
    results = crowdclean.open_results("reviews", db=db)
    calls = {
        "`check`": lambda: crowdclean.check(study),
        "`open_results` and `curves`": lambda: crowdclean.open_results("reviews", db=db).curves,
        "`pipeline`": results.pipeline,
        "`predict`": lambda: results.predict(texts),
        "`explain`": lambda: results.explain(texts),
        "`report`": lambda: results.report(study.parent / "report.html"),
        "`export`": lambda: results.export(study.parent / "export"),
    }
    for name, call in calls.items():
        yield f"Python: {name}", time_call(call)


def _time_http(study, db):
    with (
        Server(study, "--db", db) as server,
        open_client(server.url) as researcher,
        open_client(server.url) as worker,
    ):
        researcher.get(server.researcher_link)
        reach_task(worker, "reviews")

        def open_dashboard(page=""):
            researcher.get(f"/researcher/reviews.simulated/{page}").raise_for_status()

        yield "HTTP: the first dashboard page", time_call(open_dashboard)
        for name, page in DASHBOARD_PAGES.items():
            yield f"HTTP: dashboard, {name}", time_call(partial(open_dashboard, page), repeats=5)

        open_task = partial(worker.get, "/study/reviews")
        yield "HTTP: a task page", time_call(open_task, repeats=200)
        reloads = threading.Thread(target=partial(time_call, open_dashboard, repeats=10))
        reloads.start()
        yield "HTTP: a task page while the dashboard reloads", time_call(open_task, repeats=200)
        reloads.join()
