"""Evidence from unlabelled documents, and labelling some of them."""

import crowdclean
from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import Server
from benchmarks.worker import open_client

COMMANDS = ["simulate live.toml", "report live", "label live --simulate ood.csv"]


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    study = workspace.write_study(
        "live",
        'arm = [{ name = "a", branches = [2, 1, 1] }]',
        data='train = "train.csv", test = "test.csv", unlabelled = "ood.csv"',
    )
    yield from map(workspace.time_command, COMMANDS)

    results = crowdclean.open_results("live", db=workspace.db)
    yield "Python: `changes`", time_call(results.changes)
    yield "Python: `planted`", time_call(results.planted)
    yield "Python: `gains`", time_call(lambda: results.gains)

    with Server(study, "--db", workspace.db) as server, open_client(server.url) as researcher:
        researcher.get(server.researcher_link)
        yield "HTTP: the dashboard", time_page(researcher, "/researcher/live.simulated/")
