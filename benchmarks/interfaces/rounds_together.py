"""A class that works on one round together, with its projector page."""

import time
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import Server, wait_until
from benchmarks.worker import open_client, reach_task, read_token, submit

ROUND = "/researcher/class/round"
_ARRIVAL_SECONDS = 5


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    study = workspace.write_study(
        "class",
        "crowd = { together = true, show_results = true }",
        'arm = [{ name = "a", branches = [1, 1, 1] }]',
    )
    with Server(study, "--db", workspace.db) as server, ExitStack() as clients:
        n_students = workspace.choose(small=5, large=60)
        lecturer = clients.enter_context(open_client(server.url))
        students = [clients.enter_context(open_client(server.url)) for _ in range(n_students)]
        lecturer.get(server.researcher_link)
        # As in a lesson, the projector is up while the students arrive.
        lecturer.get("/projector/class").raise_for_status()
        time.sleep(_ARRIVAL_SECONDS)

        seconds = []
        for student in students:
            task = reach_task(student, "class")
            seconds.append(time_call(partial(submit, student, task)))
        yield "HTTP: sending a task", median(seconds)

        token = read_token(lecturer.get(f"{ROUND}/1/end").text)
        yield "HTTP: from a round's end to the next", time_call(lambda: _end_round(lecturer, token))
        yield "HTTP: the projector, with a new curve", time_page(lecturer, "/projector/class", 1)
        yield "HTTP: the projector again", time_page(lecturer, "/projector/class")
        yield "HTTP: what a student's marks did", time_page(students[0], "/study/class")
        yield workspace.time_command("next class --round 2")


def _end_round(lecturer, token):
    lecturer.post(f"{ROUND}/1/end", data={"csrf_token": token}, follow_redirects=False)
    wait_until(lambda: "End round 2" in lecturer.get(ROUND).text)
