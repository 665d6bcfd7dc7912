import subprocess
import sys

import pytest

# The watched process is not its parent, so that its own parent's id never changes, as on Windows.
CHILD = """
import sys
from crowdclean.core.processes import exit_with_parent
exit_with_parent(int(sys.argv[1]))
print("watching", flush=True)
sys.stdin.read()
"""


def start_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_a_process_ends_with_its_parent_though_nobody_has_collected_that():
    with start_python("input()") as parent, start_python(CHILD, parent.pid) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.3)
        parent.kill()
        assert child.wait(10) == 1


def test_a_process_ends_if_its_parent_died_while_it_was_starting():
    with start_python("pass") as parent:
        parent.wait()
    with start_python(CHILD, parent.pid) as child:
        assert child.wait(10) == 1
