"""Studies in which workers predict the model's answers, or rate their trust in it."""

from functools import partial

import crowdclean
from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import Server
from benchmarks.worker import answer, open_client, reach_task


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    for task in ("predict", "rate"):
        yield from _time_task(workspace, task)


def _time_task(workspace, task):
    shared = f'task = "{task}"\nworkers = {workspace.choose(small=2, large=50)}'
    study = workspace.write_study(
        task,
        f'[[arm]]\nname = "lime"\n{shared}',
        f'[[arm]]\nname = "control"\nexplainer = "none"\n{shared}',
    )
    yield workspace.time_command(f"simulate {task}.toml")
    results = crowdclean.open_results(task, db=workspace.db)
    report = partial(results.report, workspace.folder / "report.html")
    yield f"Python: `report`, {task}", time_call(report)

    with Server(study, "--db", workspace.db) as server, open_client(server.url) as worker:
        page = reach_task(worker, task)
        yield f"HTTP: a {task} task", time_page(worker, f"/study/{task}", repeats=20)
        yield f"HTTP: sending a {task} task", time_call(partial(answer, worker, page))
