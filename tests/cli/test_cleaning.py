import os
import signal
import subprocess
import sys

import httpx
import pytest

from benchmarks.servers import find_free_port, wait_until
from crowdclean.runner.chain import read_chain
from tests.support.marking import mark, start_list
from tests.support.studies import make_posts


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_clean_serves_a_file_opens_a_browser_trains_and_says_what_is_next(sqlite_store, tmp_path):
    make_posts(40, 1).to_csv("posts.csv", index=False)
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened.part && mv opened.part opened\n')
    browser.chmod(0o755)
    command = [sys.executable, "-m", "crowdclean", "clean", "posts.csv"]
    environment = os.environ | {"BROWSER": str(browser), "CROWDCLEAN_DB": str(sqlite_store.url)}
    with subprocess.Popen(
        [*command, "--port", str(find_free_port())],
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
    ) as server:
        try:
            wait_until((tmp_path / "opened").exists)
            link = (tmp_path / "opened").read_text().strip()
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
                assert client.get(link).status_code == 200
            study = sqlite_store.get_study("posts")
            wait_until(lambda: read_chain(study).is_up_to_date)
            mark(study, veto=["alpha"], train=False)
            wait_until(lambda: read_chain(study).is_up_to_date)
        finally:
            server.send_signal(signal.SIGTERM)
        printed = server.communicate()[0]
    assert server.returncode == 0
    assert f"You:        {link}" in printed
    assert "1 vetoed and 0 endorsed" in printed
    assert "crowdclean model posts  #" in printed


def test_status_tells_of_a_step_that_waits_and_retry_trains_it(run, sqlite_store):
    mark(start_list(sqlite_store), veto=["alpha"], train=False)
    db = ("--db", sqlite_store.url)
    assert "team/0, which lacks the latest steps" in run("status", *db)
    run("retry", "tiny", *db)
    assert run("status", *db).splitlines() == [
        "tiny  running: 1 step in use, 1 in the team",
        "  In force: 1 vetoed and 0 endorsed.",
        "  The latest model is team/1.",
    ]


def test_replay_and_model_each_tell_once_of_a_step_that_waits(run, sqlite_store, caplog):
    study = start_list(sqlite_store)
    mark(study, veto=["alpha"])
    mark(study, veto=["omega"], train=False)
    for command in (["replay", "--jobs", "1"], ["model"]):
        caplog.clear()
        printed = run(*command, "tiny", "--db", sqlite_store.url)
        assert (printed + caplog.text).count("Step 2 has no trained model yet") == 1
