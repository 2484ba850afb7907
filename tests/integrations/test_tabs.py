"""Tabs of other extensions. The directives here make the nodes that the real ones make."""

from textwrap import indent

from sphinxext.execdocs.extract import load_plan
from tests.reading import read

CONF = """
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

class Base(SphinxDirective):
    has_content = final_argument_whitespace = True
    optional_arguments = 1
    option_spec = {"new-set": str}

    def filled(self, **attributes):
        node = nodes.container(**attributes)
        self.state.nested_parse(self.content, self.content_offset, node)
        return node

class Tabs(Base):  # sphinx-tabs 3.5
    def run(self):
        node = self.filled(classes=["sphinx-tabs"])
        names = [panel["name"] for panel in node.children if "name" in panel]
        buttons = (nodes.paragraph("", name, role="tab", name=name) for name in names)
        node.insert(0, nodes.container("", *buttons))
        return [node]

class Panel(Base):
    def run(self):
        if "dummy" not in self.config.sphinx_tabs_valid_builders:
            return [self.filled()]
        classes = ["sphinx-tabs-panel", self.name]
        return [self.filled(classes=classes, role="tabpanel", name=self.arguments[0])]

class Inline(Base):  # sphinx-inline-tabs 2025.12
    def run(self):
        parts = nodes.label("", self.arguments[0]), self.filled()
        return [nodes.container("", *parts, type="tab", new_set="new-set" in self.options)]

def setup(app):
    app.add_config_value("sphinx_tabs_valid_builders", [], "")
    for name, kind in {"tabs": Tabs, "tab": Panel, "group-tab": Panel, "inline": Inline}.items():
        app.add_directive(name, kind)
"""


def rst(head, *content):
    return f".. {head}\n\n{indent(''.join(content), '   ')}\n"


def code(text):
    return rst("code:: sh", text + "\n")


def test_sphinx_tabs(project):
    project.configure(CONF)
    inner = rst("tabs::", rst("tab:: C", code("c")), rst("tab:: C++", code("cpp")))
    first = rst("tabs::", rst("group-tab:: A", inner), rst("group-tab:: B", code("b1")))
    second = rst("tabs::", rst("group-tab:: B", code("b2")), rst("group-tab:: A", code("a2")))
    project.write("guide.rst", first + second + code("end"))
    scenarios = load_plan(project.docs).scenarios
    assert {each.id: [step.code for step in each.steps] for each in scenarios} == {
        "guide[a,c]": ["c", "a2", "end"],
        "guide[a,c-2]": ["cpp", "a2", "end"],
        "guide[b]": ["b1", "b2", "end"],
    }


def test_inline_tabs(project):
    project.configure(CONF)
    page = rst("inline:: A", code("a1")) + rst("inline:: B", code("b1"))
    page += rst("inline:: B\n   :new-set:", code("b2")) + rst("inline:: A", "Nothing.\n")
    reading = read(project, page)
    assert reading.codes == {"guide[a]": ["a1"], "guide[b]": ["b1", "b2"]}
    # Nothing has come between two tabs.
    assert [node.get("type") for node in reading.doctree().children] == ["tab"] * 4 + [None]


def test_tabs_that_the_page_parts_with_scenarios_stay_so(project):
    project.configure(CONF)
    page = rst("inline:: A", code("a")) + rst("inline:: B", rst("scenario:: b"), code("b"))
    assert read(project, page).codes == {"guide": ["a"], "guide#b": ["b"]}


def test_an_inline_tab_after_other_content_starts_a_set(project):
    project.configure(CONF)
    page = rst("inline:: A", code("a")) + "Text.\n\n" + rst("inline:: B", code("b"))
    assert read(project, page).codes == {"guide[a,b]": ["a", "b"]}
