"""The public interface as a whole."""

import doctest
import inspect
import subprocess
import sys
import tomllib
import typing
from pathlib import Path

import pytest

import crowdclean

WITH_EXAMPLES = ["aggregate", "check", "explain", "load_study", "open_results", "simulate", "sweep"]


def list_own_classes(annotation):
    classes = []
    if inspect.isclass(annotation) and annotation.__module__.startswith("crowdclean."):
        classes.append(annotation)
    for argument in typing.get_args(annotation):
        classes += list_own_classes(argument)
    return classes


def list_functions(public):
    """Return a public function, or the public methods and properties of a public class."""
    if not inspect.isclass(public):
        return [public]
    functions = []
    for name, member in inspect.getmembers_static(public):
        function = getattr(member, "func", None) or getattr(member, "fget", member)
        if not name.startswith("_") and inspect.isfunction(function):
            functions.append(function)
    return functions


@pytest.mark.parametrize("name", crowdclean.__all__)
def test_the_examples_in_a_public_docstring_run(name):
    tests = doctest.DocTestFinder().find(getattr(crowdclean, name), name, globs={})
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in tests:
        runner.run(test)
    assert runner.failures == 0
    assert runner.tries > 0 or name not in WITH_EXAMPLES


@pytest.mark.parametrize("name", crowdclean.__all__)
def test_the_types_that_public_calls_return_are_exported(name):
    for function in list_functions(getattr(crowdclean, name)):
        returned = inspect.get_annotations(function, eval_str=True).get("return")
        for own_class in list_own_classes(returned):
            assert getattr(crowdclean, own_class.__name__) is own_class


@pytest.mark.parametrize(
    ("module", "slow_imports"),
    [
        ("crowdclean.cli", {"numpy", "pandas", "sklearn"}),
        ("crowdclean.web.app", {"pandas", "scipy", "sklearn"}),
        ("crowdclean.web.server", {"flask", "sqlalchemy"}),
    ],
)
def test_the_command_line_and_the_web_server_start_without_slow_imports(module, slow_imports):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert module in loaded
    assert not slow_imports.intersection(loaded)


def test_the_wheel_gets_every_package():
    root = Path(__file__).parents[1]
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    listed = project["tool"]["setuptools"]["packages"]
    for file in root.glob("crowdclean/**/__init__.py"):
        assert ".".join(file.parent.relative_to(root).parts) in listed
