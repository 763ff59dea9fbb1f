"""Imports run one way, counting those inside functions and those for types alone."""

import ast
from graphlib import TopologicalSorter

from tests.support import ROOT

LAYERS = [
    "text",
    "formats",
    "evaluate",
    "data",
    "methods",
    "engine",
    "training",
    "tasks",
    "api",
    "estimator",
    "report",
    "cli",
]
FILES = {
    ".".join(("verifier", *file.relative_to(ROOT).with_suffix("").parts[top == "verifier" :])): file
    for top in ("verifier", "evaluate")
    for file in (ROOT / top).rglob("*.py")
    if file.stem != "__main__"  # entry points, which nothing imports
}
MODULES = {name.removesuffix(".__init__"): file for name, file in FILES.items() if name != "verifier.__init__"}


def imported_by(file):
    names = set()
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            full = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else node.module for name in full}
    return names & MODULES.keys()


IMPORTS = {name: imported_by(file) for name, file in MODULES.items()}


def layer(module):
    part = module.split(".")[1]
    return LAYERS.index(part) if part in LAYERS else -1


def test_no_module_imports_from_a_later_layer():
    assert [(name, other) for name in IMPORTS for other in IMPORTS[name] if layer(other) > layer(name)] == []


def test_there_is_no_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_only_a_method_and_its_training_import_its_own_insides():
    for method in ("cohort", "cng", "svm"):
        inside = f"verifier.methods.{method}"
        users = {name for name in IMPORTS for other in IMPORTS[name] if other.startswith(inside)}
        assert users
        assert [name for name in users if not name.startswith((inside, f"verifier.training.{method}"))] == []


def test_few_modules_are_loose():
    assert len(list((ROOT / "verifier").glob("*.py"))) <= 10


def test_text_is_read_and_written_in_a_named_encoding():
    """The default is the locale's, which on Windows is not UTF-8."""
    unnamed = []
    for file in (*FILES.values(), *(ROOT / "tests").rglob("*.py"), *(ROOT / "benchmarks").glob("*.py")):
        for call in (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)):
            keywords = {each.arg for each in call.keywords}
            needed = {"read_text": 1, "write_text": 2}.get(getattr(call.func, "attr", ""), 0)
            if "encoding" not in keywords and (len(call.args) < needed or {"capture_output", "text"} <= keywords):
                unnamed.append(f"{file.name}:{call.lineno}")
    assert unnamed == []
