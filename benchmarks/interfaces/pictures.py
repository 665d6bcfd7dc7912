"""A study of drawn pictures. Colours stand in for the network, which `picture_scale` times."""

from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import Server
from benchmarks.worker import open_client, reach_task, submit
from crowdclean.data import bugs

COMMANDS = [
    "check pictures.toml",
    "simulate pictures.toml",
    "report pictures",
    "predict pictures test",
    "explain pictures test --json",
]


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    scale = workspace.choose(small=1, large=10)
    bugs.draw(workspace.folder, {"train": 20 * scale, "test": 5 * scale, "ood": 10 * scale})
    study = workspace.write_study(
        "pictures",
        'model = { embeddings = "colours" }',
        'arm = [{ name = "a", branches = [2, 1], effect = "focus" }]',
        'simulate = { masks = "masks" }',
        data='images = true, train = "train", test = "test", ood = "ood"',
    )
    yield from map(workspace.time_command, COMMANDS)

    with Server(study, "--db", workspace.db) as server, open_client(server.url) as worker:
        task = reach_task(worker, "pictures")
        yield "HTTP: a task page", time_page(worker, "/study/pictures", repeats=20)
        yield "HTTP: sending a task", time_call(lambda: submit(worker, task))
