"""Conventions of the source that no linter has a rule for."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "ns_reasoner_ros"
# Their decorators say what they are for.
REGISTERED = ("rule", "operation", "overload")


@pytest.fixture(scope="module")
def modules():
    return {path.relative_to(PACKAGE): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def test_public_classes_and_functions_have_a_docstring(modules):
    bare = [
        f"{path}: {node.name}"
        for path, module in modules.items()
        for node in module.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and not (node.name.startswith("_") or ast.get_docstring(node))
        and not any(ast.unparse(decorator).startswith(REGISTERED) for decorator in node.decorator_list)
    ]
    assert bare == []


def test_no_variable_is_called_it(modules):
    found = [
        f"{path}:{node.lineno}"
        for path, module in modules.items()
        for node in ast.walk(module)
        if getattr(node, "id", getattr(node, "arg", "")) == "it"
    ]
    assert found == []
