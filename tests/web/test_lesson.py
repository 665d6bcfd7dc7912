"""The shipped lesson, on the real server, with a simulated class."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.servers import Server, wait_until
from crowdclean import open_results
from crowdclean.settings.file import list_shipped
from tests.support.visitor import Visitor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

TOPIC_WORDS = list_shipped()["classroom"].with_name("demo-relevant.txt").read_text().split()
OWN_PAGE = "/study/classroom"

# The round in which each of five students leaves, and how far they get in it.
LEAVERS = [(1, "consent"), (1, "task"), (2, "results"), (2, "halfway"), (3, "task")]


class Student(Visitor):
    """Someone who leaves three words in ten unmarked, and is wrong about 15% of the others."""

    def __init__(self, url, number):
        super().__init__(url)
        self.rng = random.Random(number)
        self.leaves_at = LEAVERS[number] if number < len(LEAVERS) else None

    def do_round(self, number):
        """Return whether they stay. The task must come at the first asking."""
        if number == 1:
            self.get("/join/classroom")
            self.post()
        else:
            assert f"What round {number - 1} changed" in self.get(OWN_PAGE).text
        if self.leaves_at in [(number, "consent"), (number, "results")]:
            return False

        task = self.post() if number == 1 else self.get(f"{OWN_PAGE}?round={number}")
        assert task.words and f"Round {number} of 3" in task.text
        if self.leaves_at == (number, "task"):
            return False
        if self.leaves_at == (number, "halfway"):
            self.post(**self.mark(task.words[:5]), save="yes")
            return False
        assert self.post(**self.mark(task.words)).status == 200
        return True

    def mark(self, words):
        marks = {"veto": [], "endorse": []}
        for word in words:
            is_mistaken = self.rng.random() < 0.15
            if self.rng.random() > 0.3:
                marks["endorse" if (word in TOPIC_WORDS) != is_mistaken else "veto"].append(word)
        return marks


def test_thirty_students_of_whom_five_leave_finish_three_rounds_without_waiting_for_a_slot():
    with Server("classroom") as server, ThreadPoolExecutor(30) as everyone:
        token = server.researcher_link.partition("token=")[2]
        lecturer = Visitor(server.url, headers={"Authorization": f"Bearer {token}"})

        def wait_for(text):
            wait_until(lambda: text in lecturer.get("/researcher/classroom/round").text)

        students = [Student(server.url, number) for number in range(30)]
        for number, n_sent in [(1, 28), (2, 26), (3, 25)]:
            wait_for(f"End round {number}")
            stays = list(everyone.map(Student.do_round, students, [number] * len(students)))
            students = [student for student, stay in zip(students, stays, strict=True) if stay]
            wait_for(f"Sent: {n_sent} of")
            address = f"/researcher/classroom/round/{number}/end"
            lecturer.client.post(address, data=lecturer.page.hidden, follow_redirects=False)

        wait_for("All rounds have ended")
        assert len(students) == 25
        for student in students:
            assert "What round 3 changed" in student.get(OWN_PAGE).text
            assert student.page.code

    results = open_results("classroom")
    assert results.votes["task"].nunique() == 28 + 26 + 1 + 25  # The one is from halfway.
    curve = list(results.curves.query("split == 'ood' and metric == 'accuracy'")["mean"])
    assert curve == sorted(set(curve))
    assert curve[0] < 0.6 and curve[3] > 0.85
