"""`load_plan` and its cache. conf.py and a hook log each reading to a file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from docutils.parsers.rst import Directive
from sphinx.errors import ConfigError
from sphinx.util.docutils import docutils_namespace

from sphinxext.execdocs.extract import (
    cache,
    findings_under,
    held_back_under,
    load_plan,
    scenarios_under,
)
from sphinxext.execdocs.extract.application import ReadingSphinx
from sphinxext.execdocs.extract.crashes import finding_for
from sphinxext.execdocs.extract.store import plan_of
from sphinxext.execdocs.plan import InputError
from tests.reading import Reading
from tests.support import BIN

CONF = """
import functools, linecache, os, sys
sys.path.insert(0, os.path.dirname(__file__))
import local
print("noise")
PAGE = os.path.abspath("sub/guide.rst")
rst_epilog = f".. code-block:: shell\\n\\n   {local.WORD} {open('word.txt').read()} "
rst_epilog += os.environ.get("SOME_WORD", "")

def log(text, path=os.path.abspath("../log")):
    with open(path, "a") as file:
        file.write(text + " ")

def setup(app):
    log("start")
    # An installed extension glances at a page.
    app.connect("builder-inited", functools.partial(linecache.getlines, PAGE))
    app.connect("source-read", lambda app, docname, source: log(docname))
"""
GUIDE = """
.. catalog:: /data/*.yaml
   :as: files
.. include:: /part.txt
.. literalinclude:: /run.sh
   :language: shell
.. code-block:: shell

   page1 {{ files | map(attribute="word") | join }}
"""


@pytest.fixture
def site(project):
    project.configure(CONF)
    project.write("local.py", "WORD = 'module1'")
    project.write("word.txt", "file1")
    project.write("sub/guide.rst", GUIDE)
    project.write("data/a.yaml", "word: data1")
    project.write("part.txt", ".. code-block:: shell\n\n   include1\n")
    project.write("run.sh", "literal1")
    return project


def load(project):
    """All the plan's code, and what had to be read for it."""
    log = project.folder / "log"
    log.write_text("")
    plan = load_plan(project.docs)
    code = " ".join(step.code for scenario in plan.scenarios for step in scenario.steps)
    return code, log.read_text().split()


def edit_by_stealth(path):
    """Same size, same modification time."""
    before = path.stat()
    path.write_text(path.read_text().replace("1", "2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_what_changed_is_read_again(site):
    assert load(site)[1] == ["start", "index", "sub/guide"]
    (site.docs / "sub/guide.rst").touch()
    site.write(".guide.rst.swp", "")
    assert load(site)[1] == []
    edits = {
        "sub/guide.rst": "page",
        "data/a.yaml": "data",
        "part.txt": "include",
        "run.sh": "literal",
    }
    for name, word in edits.items():
        edit_by_stealth(site.docs / name)
        code, log = load(site)
        assert f"{word}2" in code
        assert log == ["start", "sub/guide"]
    assert load(site) == (code, [])


def test_added_and_removed_files(site):
    load(site)
    site.write("data/b.yaml", "word: more")
    assert "data1more" in load(site)[0]
    page = site.write("new/page.rst", ".. code-block:: shell\n\n   fresh")
    code, log = load(site)
    assert ("fresh" in code, log) == (True, ["start", "new/page"])
    page.unlink()
    assert "fresh" not in load(site)[0]
    assert load(site)[1] == []
    (site.docs / "part.txt").unlink()
    with pytest.raises(InputError, match=r"guide\.rst:3: markup"):
        load(site)


def test_a_link_that_is_pointed_elsewhere(site):
    site.write("other.sh", "elsewhere")
    link = site.docs / "run.sh"
    link.symlink_to(link.rename(site.docs / "first.sh"))
    assert "literal1" in load(site)[0]
    link.unlink()
    link.symlink_to("other.sh")
    assert "elsewhere" in load(site)[0]


def test_all_that_conf_py_reads(site, monkeypatch):
    load(site)
    for name, word in {"local.py": "module2", "word.txt": "file2"}.items():
        edit_by_stealth(site.docs / name)
        assert word in load(site)[0]
    monkeypatch.setenv("SOME_WORD", "variable")
    assert "variable" in load(site)[0]
    site.configure("execdocs_pages = []\nexecdocs_ignore = ['a']\nexecdocs_standins = 'b'")
    plan = load_plan(site.docs)
    assert (plan.scenarios, plan.ignore, plan.standins) == ((), ("a",), str(site.docs / "b"))


@pytest.mark.parametrize("test", ["os.path.exists({})", "Path({}).is_file()", "os.access({}, 0)"])
def test_whether_a_file_exists(project, test):
    project.write("index.rst", ".. code:: sh\n\n   ls")
    exists = test.format("'../flag'")
    project.configure(f"import os; from pathlib import Path; execdocs_pages *= {exists}")
    assert load_plan(project.docs).scenarios == ()
    (project.folder / "flag").touch()
    assert len(load_plan(project.docs).scenarios) == 1


def codes(project):
    return [step.code for scenario in load_plan(project.docs).scenarios for step in scenario.steps]


@pytest.mark.parametrize(
    ("word", "changed", "early"),
    [
        ("max(os.listdir(HERE / 'releases'))", "releases/2", True),
        ("(HERE / '.git/HEAD').read_text()", ".git/HEAD", True),
        ("(HERE / 'index.rst').read_text()", "index.rst", True),
        ("(HERE / 'word').read_text()", "word", False),
        ("os.environ.get('some_word', '1')", "unread", True),
    ],
)
def test_what_the_project_learns_once_for_all_pages(project, monkeypatch, word, changed, early):
    project.configure(f"""
        import functools, os, pathlib
        HERE = pathlib.Path(__file__).parent
        word = functools.cache(lambda: {word})
        {early} and word()
        def fill(app, docname, source):
            source[0] = source[0].replace("WORD", word())
        def setup(app):
            app.connect("source-read", fill)
    """)
    for name in ("releases/1", ".git/HEAD", "index.rst", "word"):
        project.write(name, "1")
    for name in ("a.rst", "b.rst"):
        project.write(name, ".. code:: sh\n\n   WORD")
    assert codes(project) == ["1", "1"]
    project.write(changed, "2")
    if "environ" in word:
        monkeypatch.setenv("some_word", "2")
    assert codes(project) == ["2", "2"]


JINJA_PAGES = """
templates_path = ["first", "second"]
html_context = {"word": "one"}
def render(app, docname, source):
    if app.builder.format == "html":
        source[0] = app.builder.templates.render_string(source[0], app.config.html_context)
def setup(app):
    app.connect("source-read", render)
"""


def test_pages_that_are_templates_for_html_alone(project):
    project.configure(JINJA_PAGES)
    block = ".. code:: sh\n\n   {} {{{{ word }}}}\n".format
    for name in ("a.rst", "b.rst"):
        project.write(name, '{% include "part.txt" %}')
    for name, code in [("second", "old"), ("second", "new"), ("first", "preferred")]:
        project.write(f"{name}/part.txt", block(code))
        assert codes(project) == [f"{code} one"] * 2


def test_a_fault_on_one_page_holds_back_that_page_alone(project):
    step = ".. code:: sh\n\n   ls\n\n"
    project.configure("""
        def setup(app):
            app.connect("source-read", lambda app, name, text: 1 / ("crash" not in text[0]))
    """)
    good = project.write("good.rst", step)
    project.write("bad/unnamed.rst", step + "::\n\n   output\n")
    project.write("bad/boom.rst", "crash\n\n" + step)
    (project.docs / "bad/latin.rst").write_bytes("café".encode("latin-1"))
    plan = load_plan(good)
    assert [scenario.id for scenario in plan.scenarios] == ["good"]
    assert [each.id for each in held_back_under(plan, project.docs / "bad")] == ["bad/unnamed"]
    faults = findings_under(plan, project.docs)
    assert {fault.rule for fault in faults} == {"no-language", "unreadable", "encoding"}
    inputs, _ = cache.load(cache.folder_for(project.docs) / "plan")
    read_again = {page for page in inputs if inputs[page] == cache.ALWAYS_CHANGED}
    assert read_again == {"bad/boom", "bad/latin"}
    with pytest.raises(InputError, match="no-language"):
        load_plan(project.docs)
    project.write("bad/boom.rst", step)
    plan = load_plan(project.docs, keep_going=True)
    assert [scenario.id for scenario in plan.scenarios] == ["bad/boom", "good"]


def test_every_page_of_a_project_that_has_not_heard_of_the_extension(project):
    project.write("conf.py", "")
    project.write("index.rst", ".. code:: sh\n\n   ls")
    assert len(load_plan(project.docs, every_page=True).scenarios) == 1
    with pytest.raises(InputError, match="to `extensions`"):
        load_plan(project.docs)


def test_the_package_and_the_installed_versions_are_inputs(site):
    load(site)
    inputs = cache.load(cache.folder_for(site.docs) / "plan")[0]["/setup"]
    for ending in ("execdocs/__init__.py", "plan/model.py", "markup/fill.py", "site-packages"):
        assert any(name.endswith(ending) for name in inputs), ending


def test_an_old_file_is_judged_by_its_status(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_CLOCK_GRAIN_NS", -(10**9))
    path = tmp_path / "file"
    path.write_text("1")
    status, _ = cache.stamp(str(path))
    monkeypatch.setattr(cache, "_CLOCK_GRAIN_NS", 10**12)
    assert cache.stamp(str(path))[0] is None  # Another change so soon might not show in its status.
    assert not cache.has_changed({str(path): (status, b"never compared")})
    path.write_text("22")
    assert cache.has_changed({str(path): (status, b"compared")})


def test_an_edit_during_the_reading_shows_next_time(site):
    edit = "lambda *_: os.system('sed -i s/1/2/ ' + str(app.srcdir / 'run.sh')) or None"
    site.configure(CONF + f"    app.connect('env-updated', {edit})")
    assert "literal1" in load(site)[0]
    assert "literal2" in load(site)[0]


def test_workers_that_ask_at_once_share_one_reading(site):
    command = [BIN / "execdocs", "list", site.docs]
    workers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    assert (site.folder / "log").read_text().split().count("start") == 1


def test_a_damaged_or_unwritable_cache_is_harmless(site, monkeypatch):
    code, _ = load(site)
    folder = cache.folder_for(site.docs)
    (folder / "plan").write_bytes((folder / "plan").read_bytes().replace(b"page1", b"wrong"))
    assert load(site)[0] == code
    (folder / "doctrees/environment.pickle").write_bytes(b"junk")
    site.write("index.rst", "Changed")
    assert load(site)[0] == code
    (folder / "plan.new").mkdir()  # As on a full disk, the lock can be taken but nothing saved.
    site.write("index.rst", "Changed again")
    assert load(site)[0] == code
    monkeypatch.setenv("XDG_CACHE_HOME", str(site.docs / "conf.py"))
    assert load(site)[0] == code


def test_the_caller_imports_nothing_heavy_and_the_project_is_untouched(site):
    before = sorted(site.docs.rglob("*"))
    program = (
        "import pathlib, sys; from sphinxext.execdocs.extract import load_plan;"
        f"load_plan(pathlib.Path({str(site.docs)!r}));"
        "print({'sphinx', 'docutils', 'yaml', 'jinja2', 'local'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
    assert sorted(site.docs.rglob("*")) == before


def test_scenarios_under_a_folder_or_page(site):
    plan = load_plan(site.docs / "sub/guide.rst")
    for path, ids in {
        ".": ["index", "sub/guide"],
        "sub": ["sub/guide"],
        "index.rst": ["index"],
    }.items():
        assert [scenario.id for scenario in scenarios_under(plan, site.docs / path)] == ids


@pytest.mark.parametrize(
    ("conf", "message"),
    [
        ("x = (", r"conf\.py:5: conf: SyntaxError"),
        ("1 / 0", r"conf\.py:5: conf: ZeroDivisionError"),
        ("raise SystemExit(3)", r"conf\.py:5: conf: SystemExit"),
        ("extensions = ['absent']", r"conf\.py: sphinx: .*No module named 'absent'"),
        ("extensions = []", r'add "sphinxext\.execdocs" to `extensions`'),
        ("execdocs_pages = '**'", "execdocs_pages must be a list"),
        ("import os; os._exit(9)", "Sphinx ended with status 9"),
    ],
)
def test_a_broken_conf_py(project, conf, message):
    project.configure(conf)
    with pytest.raises(InputError, match=message):
        load_plan(project.docs)


def test_a_page_that_is_not_utf_8(project):
    (project.docs / "index.rst").write_bytes("Home\n\ncafé".encode("latin-1"))
    with pytest.raises(InputError, match=r"index\.rst:3: encoding"):
        load_plan(project.docs)


@pytest.mark.parametrize(("name", "missing"), [(".", "conf.py.*--no-conf"), ("absent", "such")])
def test_a_path_outside_any_project(tmp_path, name, missing):
    with pytest.raises(InputError, match=f"no-project: there is no {missing}"):
        load_plan(tmp_path / name)


@pytest.mark.parametrize(
    "setting",
    ["ignore = [1]", "results = 1", "repositories = {'a': 1}", "repositories = {1: 'a'}"],
)
def test_a_setting_of_the_wrong_type(project, setting):
    project.configure(f"execdocs_{setting}")
    with pytest.raises(ConfigError, match=f"execdocs_{setting.split()[0]} must"):
        Reading(project)


def test_a_broken_conf_py_is_run_once(project):
    project.configure("open('../log', 'a').write('x'); 1 / 0")
    with pytest.raises(InputError, match="ZeroDivisionError"):
        load_plan(project.docs)
    assert (project.folder / "log").read_text() == "x"


def test_a_page_after_one_that_crashed_has_none_of_its_state(project, tmp_path):
    project.write("a.rst", ".. variants:: n in [1]\n.. py:module:: m\n.. crash::")
    project.write("b.rst", ".. py:function:: f()\n.. code:: sh\n\n   {{ n }}")
    (project.docs / "c.rst").write_text("Text.", "utf-16")
    project.write("z.rst", "Text.")
    with docutils_namespace():
        app = ReadingSphinx(project.docs, tmp_path / "read", fresh=True, every_page=False)
        app.add_directive("crash", Directive)  # whose `run` raises
        app.connect("source-read", lambda app, docname, _: 1 / (docname != "z"))
        app.builder.read()
    plan = plan_of(app.env)
    assert (app.builder.name, plan.prose[0].text) == ("dummy", "Home")
    assert [(page, each.rule) for page, each in plan.findings] == [
        ("a", "unreadable"),
        ("c", "encoding"),
        ("z", "unreadable"),
    ]
    assert [step.code for each in plan.scenarios for step in each.steps] == ["{{ n }}"]
    assert "f" in app.env.domains["py"].objects


def test_a_file_that_an_installed_extension_reads_at_the_start(project):
    project.configure("""
        import functools, linecache, os
        WORD = os.path.abspath("word")
        def fill(app, docname, source):
            source[0] = source[0].replace("WORD", linecache.cache[WORD][2][0].strip())
        def setup(app):
            app.connect("builder-inited", functools.partial(linecache.getlines, WORD))
            app.connect("source-read", fill)
    """)
    project.write("a.rst", ".. code:: sh\n\n   WORD")
    for word in ("one", "two"):
        project.write("word", word)
        assert codes(project) == [word]


def test_a_reading_that_failed_is_not_kept(project):
    project.configure("import subprocess; subprocess.run(['test', '-e', '../flag'], check=True)")
    with pytest.raises(InputError, match="CalledProcessError"):
        load_plan(project.docs)
    (project.folder / "flag").touch()
    assert load_plan(project.docs).pages
    project.configure("import os; os._exit(0)")
    with pytest.raises(InputError, match="status 0"):  # and not the plan from before
        load_plan(project.docs)


@pytest.mark.parametrize(
    ("file", "kind", "expected"),
    [
        ("/docs/local.py", "OSError", ("/docs/local.py", 2, "conf")),
        ("/docs/local.py", "SyntaxError", ("/docs/local.py", 2, "conf")),
        ("/docs/.venv/site-packages/a.py", "OSError", ("/docs/conf.py", 0, "sphinx")),
        ("/other/a.py", "ConfigError", ("/docs/conf.py", 0, "conf")),
    ],
)
def test_a_crash_is_put_down_to_the_projects_own_code(file, kind, expected):
    with pytest.raises((OSError, SyntaxError, ConfigError)) as raised:
        exec(compile(f"\nraise {kind}('no')", file, "exec"))
    finding = finding_for(raised.value, Path("/docs"), Path("/docs/conf.py"))
    assert (finding.source, finding.line, finding.rule) == expected


WATCHED = """
import json, os, pathlib
from sphinxext.execdocs.extract.inputs import SETUP, Watcher
watcher = Watcher(pathlib.Path("scratch").absolute())
os.path.exists("made")
pathlib.Path("made").write_text("")
pathlib.Path("made").read_text()
os.stat(0), os.listdir(), open(__file__).close(), os.getenv("WORD")
assert os.stat in os.supports_dir_fd and os.readlink not in os.supports_fd
print(json.dumps(list(watcher.finish({}, ())[SETUP])))
"""


def test_what_a_reading_writes_is_no_input(tmp_path):
    (tmp_path / "conf.py").write_text(WATCHED)
    names = json.loads(subprocess.check_output([sys.executable, "conf.py"], cwd=tmp_path))
    assert [name for name in names if str(tmp_path) in name] == [
        f"{tmp_path}/conf.py",
        str(tmp_path),
    ]
    assert {name for name in names if name[0] == "$"} == {"$scratch", "$made", "$WORD"}
