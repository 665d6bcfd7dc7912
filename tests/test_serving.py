"""The real server, in processes of its own."""

import random
import re
import shutil
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from crowdclean import load_study, open_results, runner
from crowdclean.recruitment import listing
from crowdclean.recruitment.prolific import Prolific
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from tests.support.prolific import on_prolific
from tests.support.servers import Server, find_free_port, is_listening, wait_until
from tests.support.studies import train_all, write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

FRAGILE = """
from pathlib import Path
from sklearn.linear_model import LogisticRegression

class Fragile(LogisticRegression):
    def fit(self, X, y):
        if Path(__file__).with_name("broken").exists():
            raise RuntimeError("the disk is full")
        return super().fit(X, y)
"""


def test_no_vote_is_lost_or_doubled_when_the_server_and_trainer_are_killed_twenty_times(database):
    """200 workers at once. Each life of the server lets a few of them send, and is killed while they do."""
    server = Server(write_study({"branches": [10, 1], "workers": 10}), "--db", database)
    turns = threading.Semaphore(0)
    acknowledged = []
    deadline = time.monotonic() + 420

    def insist(request):
        while time.monotonic() < deadline:
            try:
                page = request()
                assert page.status == 200
                return page
            except httpx.TransportError:
                time.sleep(0.3)
        raise TimeoutError

    def work(number):
        worker = Visitor(server.url)
        while not (task := insist(worker.start)).words:
            assert not task.code
            time.sleep(2)
        vetoes = random.Random(number).sample(sorted(set(task.words)), 2)
        assert turns.acquire(timeout=deadline - time.monotonic())
        assert insist(lambda: worker.post(task, veto=vetoes)).code
        acknowledged.append((tuple(sorted(set(task.words))), tuple(sorted(vetoes))))

    with ThreadPoolExecutor(200) as pool:
        workers = [pool.submit(work, number) for number in range(200)]
        for life in range(20):
            with server:
                n_before = len(acknowledged)
                turns.release(9)
                wait_until(lambda n_before=n_before: len(acknowledged) > n_before)
                time.sleep(random.Random(life).random() / 20)
                if life % 2:  # The trainer alone; its web server must not stay behind on the port.
                    server.process.kill()
                    wait_until(lambda: not is_listening(server.port))
        with server, Store(database) as store:
            turns.release(20)
            for worker in workers:
                worker.result()
            wait_until(lambda: runner.measure_progress(store.get_study("tiny")).is_finished)

    results = open_results("tiny", db=database)
    stored = [
        (tuple(votes["feature"]), tuple(votes.query("vote == 'veto'")["feature"]))
        for _, votes in results.votes.groupby("task")
    ]
    assert sorted(stored) == sorted(acknowledged)
    assert results.tasks.query("used").groupby("model").size().tolist() == [10] * 20
    assert len(results.tasks) == 200


def test_a_model_that_fails_is_shown_to_the_researcher_and_can_be_retried():
    Path("fragile.py").write_text(FRAGILE)
    with Server(write_study({"branches": [1, 1]}, model={"kind": "fragile:Fragile"})) as server:
        worker, boss = Visitor(server.url), Visitor(server.url)
        task = wait_until(lambda: worker.start().words and worker.page)
        Path("broken").touch()
        worker.post(task)
        boss.get(server.researcher_link)
        wait_until(
            lambda: (
                "crowd/1 failed to train. RuntimeError: the disk is full"
                in boss.get("/researcher/tiny/").text
            )
        )
        Path("broken").unlink()
        assert (
            "queued again: 1"
            in boss.client.post("/researcher/tiny/retry", data=boss.page.hidden).text
        )
        follower = Visitor(server.url)
        assert wait_until(lambda: follower.start().words)


def test_several_servers_share_one_database(database):
    study = write_study({"branches": [1], "workers": 6})
    with (
        Server(study, "--db", database, "--web-processes", 2) as first,
        Server("--db", database, "--no-train") as second,
    ):
        for number in range(6):
            here, there = (Visitor(server.url) for server in (first, second)[:: (-1) ** number])
            task = wait_until(lambda here=here: here.start().words and here.page)
            there.client.cookies = here.client.cookies
            assert there.post(task).code
        wait_until(lambda: open_results("tiny", db=database).curves["round"].max() == 1)
        refusal = subprocess.run(first.command, capture_output=True, text=True)
        assert (refusal.returncode, "Choose another with --port" in refusal.stderr) == (1, True)


def test_the_server_opens_places_on_prolific_and_checks_arrivals(platform):
    study = write_study(recruitment=on_prolific())
    with Store("crowdclean.db") as store, Prolific() as prolific:
        train_all(stored := start_study(store, load_study(study)))
        listing.publish(stored, prolific)
    with Server(study) as server:
        wait_until(lambda: platform.study["total_available_places"] == 2)
        assert Visitor(server.url).finish(platform.admit()[1]).code


def test_the_documented_nginx_recipe_works(require, tmp_path):
    nginx = require(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    subprocess.run(
        [*certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        check=True,
        capture_output=True,
    )
    recipe = re.search(
        r"```nginx\n(.*?)```",
        (Path(__file__).parents[1] / "docs/deployment.md").read_text(encoding="utf-8"),
        re.DOTALL,
    )[1]
    with Server(write_study()) as server:
        port = find_free_port()
        recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
            "http://127.0.0.1:8000", server.url
        )
        recipe = re.sub(
            r"\S+/privkey.pem", "key.pem", re.sub(r"\S+/fullchain.pem", "cert.pem", recipe)
        )
        folders = " ".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        Path("nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {recipe} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_until(Path("nginx.pid").exists)
                worker = Visitor(
                    f"https://127.0.0.1:{port}",
                    verify=ssl.create_default_context(cafile="cert.pem"),
                )
                wait_until(lambda: worker.start().words)
                assert worker.post().code
                assert [cookie.secure for cookie in worker.client.cookies.jar] == [True]
            finally:
                proxy.terminate()
