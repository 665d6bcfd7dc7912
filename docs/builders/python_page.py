"""Build docs/python.md from the docstrings of the names in `crowdclean.__all__`.

Signatures are read from the source and not from the live objects, so that types appear as they
were written, whatever the versions of Python and of the libraries.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import cached_property
from typing import Any

import crowdclean
from builders.docstrings import join_lines, render_docstring

INTRODUCTION = """\
# Python reference

This page describes every public name. All are reached from the top of the package, as in
`crowdclean.explain`; anything else in the package may change between releases.
[Trying a design before you pay](planning.md#in-python) and [For analysts](analysts.md)
show the calls at work."""

_LINE_WIDTH = 88


def build() -> str:
    """Return the page: an index, then the functions, then the classes."""
    public = {name: getattr(crowdclean, name) for name in crowdclean.__all__}
    classes = {name: value for name, value in public.items() if inspect.isclass(value)}
    functions = {name: value for name, value in public.items() if name not in classes}

    parts = [INTRODUCTION, _render_index(functions | classes), "## Functions"]
    for name, function in functions.items():
        parts += [f"### `{name}`", *_render_function(f"crowdclean.{name}", function)]
    parts.append("## Classes")
    for name, cls in classes.items():
        parts += [f"### `{name}`", *_render_class(name, cls)]
    return "\n\n".join(part for part in parts if part)


def _render_index(public: dict[str, Any]) -> str:
    rows = ["| Name | Summary |", "|---|---|"]
    for name, value in public.items():
        first_paragraph = _read_docstring(value).split("\n\n")[0]
        summary = join_lines(first_paragraph).replace("|", r"\|")
        rows.append(f"| [`{name}`](#{name.lower()}) | {summary} |")
    return "\n".join(rows)


def _render_function(name: str, function: Callable[..., Any]) -> list[str]:
    signature = _write_signature(name, _parse(function))
    return [f"```py\n{signature}\n```", render_docstring(_read_docstring(function))]


def _render_class(name: str, cls: type) -> list[str]:
    parts = [render_docstring(_read_docstring(cls), _read_field_types(cls))]
    for member_name, member in _list_members(cls).items():
        full_name = f"{name}.{member_name}"
        if isinstance(member, property):
            parts += _render_property(full_name, member.fget)
        elif isinstance(member, cached_property):
            parts += _render_property(full_name, member.func)
        elif inspect.isfunction(inspect.unwrap(member)):
            parts += [f"#### `{full_name}`", *_render_function(full_name, member)]
    return parts


def _render_property(name: str, getter: Any) -> list[str]:
    value_type = _write_type(_parse(getter).returns)
    docstring = render_docstring(_read_docstring(getter))
    return [f"#### `{name}`", f"A property of type `{value_type}`.", docstring]


def _list_own_classes(cls: type) -> list[type]:
    """Return the class after those of its bases that crowdclean defines."""
    return [base for base in reversed(cls.__mro__) if base.__module__.startswith("crowdclean.")]


def _list_members(cls: type) -> dict[str, Any]:
    """Return the public members, inherited ones included, in the order of the source."""
    members = {}
    for base in _list_own_classes(cls):
        for name, member in vars(base).items():
            if not name.startswith("_"):
                members[name] = member
    return members


def _read_field_types(cls: type) -> dict[str, str]:
    types = {}
    for base in _list_own_classes(cls):
        for statement in _parse(base).body:
            if isinstance(statement, ast.AnnAssign):
                types[ast.unparse(statement.target)] = _write_type(statement.annotation)
    return types


def _read_docstring(value: Any) -> str:
    return inspect.getdoc(inspect.unwrap(value)) or ""


def _parse(definition: Any) -> Any:
    """Return the syntax tree of a function or class."""
    source = inspect.getsource(definition)
    if source.startswith(" "):
        # Dedenting would fail on a string that reaches the margin; a block around it never does.
        return ast.parse(f"if True:\n{source}").body[0].body[0]
    return ast.parse(source).body[0]


def _write_signature(name: str, function: ast.FunctionDef) -> str:
    """Return the signature on one line or, if that is too long, with a parameter on each."""
    parameters = _list_parameters(function.args)
    result = _write_type(function.returns)
    one_line = f"{name}({', '.join(parameters)}) -> {result}"
    if len(one_line) <= _LINE_WIDTH or not parameters:
        return one_line
    lines = textwrap.indent(",\n".join(parameters), "    ")
    return f"{name}(\n{lines},\n) -> {result}"


def _list_parameters(arguments: ast.arguments) -> list[str]:
    positional = [*arguments.posonlyargs, *arguments.args]
    n_required = len(positional) - len(arguments.defaults)
    defaults = [None] * n_required + arguments.defaults

    parameters = []
    for argument, default in zip(positional, defaults, strict=True):
        if argument.arg not in ("self", "cls"):
            parameters.append(_write_parameter(argument, default))
    if arguments.vararg:
        parameters.append("*" + _write_parameter(arguments.vararg))
    elif arguments.kwonlyargs:
        parameters.append("*")
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(_write_parameter(argument, default))
    if arguments.kwarg:
        parameters.append("**" + _write_parameter(arguments.kwarg))
    return parameters


def _write_parameter(argument: ast.arg, default: ast.expr | None = None) -> str:
    text = f"{argument.arg}: {_write_type(argument.annotation)}"
    if default is None:
        return text
    value = ast.unparse(default).replace("'", '"')
    return f"{text} = {value}"


def _write_type(annotation: ast.expr | None) -> str:
    """Return a type as it was written, without the quotes of forward references."""
    if annotation is None:
        return "Any"
    text = ast.unparse(annotation)
    if "Literal[" in text:
        return text
    return text.replace("'", "")
