"""A cleaning study from its first command to its paper, its replay and its served model."""

import threading
import time

import crowdclean
from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import ModelServer, Server
from benchmarks.worker import open_client, reach_task

# In this order, because the later commands read what `simulate` stored.
COMMANDS = [
    "demo",
    "init train.csv",
    "check reviews.toml",
    "simulate reviews.toml",
    "status",
    "report reviews",
    "export reviews --out package",
    "chart reviews",
    "paper reviews",
    "model reviews",
    "replay reviews",
    "replay package",
    "predict reviews test.csv",
    "explain reviews test.csv --json",
]
EXCLUDING = [
    "exclude reviews.simulated w0001 --dry-run",
    "exclude reviews.simulated w0001",
    "restore reviews.simulated w0001",
]
DASHBOARD = "/researcher/reviews.simulated/"
DASHBOARD_PAGES = {
    "curves": "",
    "AUC": "?metric=auc",
    "tree": "models",
    "a model": "models?model=a/1.1",
    "words": "words",
    "workers": "workers",
    "a worker": "workers/w0001",
    "the cost of an exclusion": "workers/w0001/exclude",
}


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    branches = workspace.choose(small=[2, 1], large=[10, 5, 5])
    study = workspace.write_study(
        "reviews",
        'gold = [{ name = "listed", keep = "relevant.txt" }]',
        f'[[arm]]\nname = "a"\nbranches = {branches}',
        f'[[arm]]\nname = "b"\nbranches = {branches}\npick = "random"',
    )
    yield workspace.time_command("--help", repeats=5)
    yield from map(workspace.time_command, COMMANDS)
    yield from _time_python(workspace, study)
    yield from _time_served_model(workspace)
    yield from _time_pages(study, workspace.db)
    yield from map(workspace.time_command, EXCLUDING)


def _time_python(workspace, study):
    folder = workspace.folder
    db = workspace.db
    texts = workspace.reviews["test"]["text"]
    results = crowdclean.open_results("reviews", db=db)
    calls = {
        "`check`": lambda: crowdclean.check(study),
        "`open_results` and `curves`": lambda: crowdclean.open_results("reviews", db=db).curves,
        "`pipeline`": results.pipeline,
        "`predict`": lambda: results.predict(texts),
        "`explain`": lambda: results.explain(texts),
        "`report`": lambda: results.report(folder / "report.html"),
        "`export`": lambda: results.export(folder / "export"),
        "`paper`": lambda: results.paper(folder / "paper"),
        "`card`": results.card,
        "`replay` of an export": lambda: crowdclean.replay(folder / "export", data=folder),
    }
    for name, call in calls.items():
        yield f"Python: {name}", time_call(call)


def _time_served_model(workspace):
    request = {"documents": workspace.reviews["test"]["text"].tolist()[:1]}
    start = time.perf_counter()
    with ModelServer("reviews", "--db", workspace.db) as server, server.connect() as client:
        client.post("/predict", json=request).raise_for_status()
        yield "`crowdclean deploy`, until its first prediction", time.perf_counter() - start


def _time_pages(study, db):
    with (
        Server(study, "--db", db) as server,
        open_client(server.url) as researcher,
        open_client(server.url) as worker,
    ):
        researcher.get(server.researcher_link)
        reach_task(worker, "reviews")

        yield "HTTP: the first dashboard page", time_page(researcher, DASHBOARD, repeats=1)
        for name, page in DASHBOARD_PAGES.items():
            yield f"HTTP: dashboard, {name}", time_page(researcher, DASHBOARD + page)

        yield "HTTP: a task page", time_page(worker, "/study/reviews", repeats=200)
        reloads = threading.Thread(target=time_page, args=(researcher, DASHBOARD, 10))
        reloads.start()
        seconds = time_page(worker, "/study/reviews", repeats=200)
        reloads.join()
        yield "HTTP: a task page while the dashboard reloads", seconds
