"""Imports run one way, and a warm run pays for nothing heavy."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tests.support import ROOT

PACKAGE = ROOT / "sphinxext/execdocs"
# A folder may import only from those before it.
ORDER = """
    plan syntax data plain markup integrations extract check hosts results schedule rehearsal run
    survey render testing cli
""".split()


def imports():
    """Yield (folder, imported module, file) for every import, those inside functions too."""
    for path in PACKAGE.glob("*/**/*.py"):
        package = ".".join(path.parent.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names = [f"{base}.{alias.name}" for alias in node.names]
            else:
                continue
            yield from ((package.split(".")[2], name, path) for name in names)


def test_imports_run_one_way():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(ORDER)
    for folder, name, path in imports():
        target = name.removeprefix("sphinxext.execdocs.").split(".")[0]
        if name.startswith("sphinxext.") and target in ORDER:
            assert ORDER.index(target) <= ORDER.index(folder), f"{path} imports {name}"


def test_the_engine_has_no_circle_of_imports():
    """Imports for annotations count too."""
    modules = {
        ".".join(p.relative_to(ROOT).with_suffix("").parts) for p in PACKAGE.glob("run/**/*.py")
    }
    graph = {module: set() for module in modules}
    for folder, name, path in imports():
        if folder == "run":
            importer = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            graph[importer] |= {name, name.rpartition(".")[0]} & modules
    TopologicalSorter(graph).prepare()


def test_four_folders_know_sphinx():
    heavy = re.compile(r"(sphinx|docutils|myst_parser|sphinx_design)\b")
    assert {folder for folder, name, _ in imports() if heavy.match(name)} == {
        "markup",
        "integrations",
        "extract",
        "render",
    }


def test_the_package_knows_nothing_of_the_site():
    for path in PACKAGE.rglob("*.py"):
        assert not re.search(r"(?i:vllm)|\bMAD\b", path.read_text()), path


def test_a_warm_live_run_loads_no_sphinx(project):
    project.write("guide.md", "# Guide\n```shell\ntrue\n```")
    assert project.execdocs("list", "docs").returncode == 0
    program = (
        "import sys, pytest; assert pytest.main(['--execdocs', 'docs', '--execdocs-live']) == 0; "
        "assert not {'sphinx', 'docutils', 'jinja2', 'yaml'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], cwd=project.folder, check=True)


def test_the_command_line_loads_no_pytest(project):
    project.write("guide.md", "# Guide\n```shell\ntrue\n```")
    assert project.execdocs("list", "docs").returncode == 0
    program = (
        "import sys; from sphinxext.execdocs.cli import main; "
        "assert main(['run', 'docs', '--live']) == 0; "
        "assert not {'pytest', 'sphinx', 'docutils', 'yaml'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], cwd=project.folder, check=True)


def test_each_public_class_has_a_name_of_its_own():
    names = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
