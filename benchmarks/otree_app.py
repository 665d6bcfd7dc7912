"""Serve our task page from oTree, the peer of the serving benchmark.

oTree pins old libraries, so it needs an environment of its own: name its program in OTREE.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from benchmarks.servers import find_free_port, is_listening, wait_until
from benchmarks.worker import open_client

APP = """
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL = "load"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = {n_rounds}

class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer):
    vetoes = models.LongStringField(blank=True)  # All votes in one field: oTree's quickest way.

class Task(Page):
    form_model = "player"
    form_fields = ["vetoes"]

page_sequence = [Task]
"""
SETTINGS = """
SESSION_CONFIGS = [dict(name="load", app_sequence=["load"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
USE_POINTS = False
SECRET_KEY = "load"
ADMIN_USERNAME = "admin"
"""


@contextmanager
def serve_otree(folder, page, n_clients, n_cycles):
    """Run an oTree app with the documents and tick boxes of `page`, and yield a link a client."""
    if not os.environ.get("OTREE"):
        sys.exit(__doc__)
    program = Path(os.environ["OTREE"]).absolute()
    _write_project(folder, page, n_cycles)

    port = find_free_port()
    search_path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    with subprocess.Popen(
        [program, "prodserver1of2", f"127.0.0.1:{port}"],
        cwd=folder,
        env=os.environ | {"OTREE_PRODUCTION": "1", "PATH": search_path},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield _create_links(f"http://127.0.0.1:{port}", n_clients)
        finally:
            process.kill()


def _write_project(folder, page, n_cycles):
    start = page.index('<section class="step document"')
    end = page.index('<section class="step panel review')
    documents = page[start:end].replace("{", "(")  # oTree would read braces as template code.
    template = "{{ block content }}" + documents + "{{ formfields }}{{ endblock }}"

    (folder / "load").mkdir()
    (folder / "_static").mkdir()
    (folder / "settings.py").write_text(SETTINGS)
    # The last cycle ends by fetching a page too, so there is one more round than cycles.
    (folder / "load/__init__.py").write_text(APP.format(n_rounds=n_cycles + 1))
    (folder / "load/Task.html").write_text(template)


def _create_links(url, n_clients):
    request = {"session_config_name": "load", "num_participants": n_clients}
    with open_client(url) as client:
        code = client.post("/api/sessions", json=request).json()["code"]
        session = client.post(f"/api/get_session/{code}", json={}).json()
    return [f"{url}/InitializeParticipant/{person['code']}" for person in session["participants"]]
