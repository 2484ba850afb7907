from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.extract import scenarios
from sphinxext.execdocs.markup.nodes import Offer, note_of
from sphinxext.execdocs.plan import Needs
from sphinxext.execdocs.plan.tabs import Tab, TabSet, paths_through
from tests.reading import read

CATALOG = ".. catalog:: models.yaml\n\n"
PICKER = ".. variants:: model in models\n\n"


def block(code, **options):
    lines = "".join(f"   :{name}: {value}\n" for name, value in options.items())
    return f".. exec-block:: shell\n{lines}\n   {code}\n\n"


def tab(label, content=None, sync=None):
    head = f".. tab-item:: {label}\n" + (f"   :sync: {sync}\n" if sync else "")
    return head + "\n" + indent(content or block(label), "   ")


def tabs(*items):
    return ".. tab-set::\n\n" + indent("".join(items), "   ")


def test_variants_times_synced_tabs(project):
    first = tabs(tab("A", sync="x"), tab("B", sync="y"))
    second = tabs(tab("D", sync="y"), tab("C", block("{{ model.id }}"), sync="x"))
    codes = read(project, CATALOG + block("start") + PICKER + first + second).codes
    assert list(codes)[:3] == ["guide[small,x]", "guide[small,y]", "guide[other,x]"]
    assert len(codes) == 6
    assert codes["guide[large,x]"] == ["start", "A", "large"]
    assert codes["guide[large,y]"] == ["start", "B", "D"]


def test_unrelated_tab_sets_are_covered_not_multiplied(project):
    prose = tabs(tab("P", "Text.\n\n"), tab("Q", "Text.\n\n"))
    page = tabs(tab("A"), tab("Ubuntu 22.04")) + prose + tabs(tab("X"), tab("Y"), tab("Z"))
    assert list(read(project, page).codes) == ["guide[a,x]", "guide[ubuntu-22-04,y]", "guide[a,z]"]


def test_nested_tab_sets(project):
    page = tabs(tab("A", block("A") + tabs(tab("X"), tab("Y"))), tab("B"))
    assert read(project, page).codes == {
        "guide[a,x]": ["A", "X"],
        "guide[a,y]": ["A", "Y"],
        "guide[b]": ["B"],
    }


def test_tabs_made_from_code_blocks(project):
    page = ".. tab-set-code::\n\n" + indent(block("a") + ".. code-block:: python\n\n   b\n", "   ")
    assert read(project, page).codes == {"guide[shell]": ["a"], "guide[python]": ["b"]}


def test_two_tabs_with_one_name(project):
    reading = read(project, tabs(tab("C"), tab("C++")))
    assert [rule for _, _, rule in reading.reported] == ["duplicate-scenario"]


def test_when(project):
    inner = tabs(tab("A"), tab("B", block("{{ 8 // (model.gpus - 1) }}")))
    page = ".. when:: model.gpus > 1\n\n" + indent(inner, "   ")
    page += block("alpha", when="model.family == 'Alpha'") + block("never", when="false")
    assert read(project, CATALOG + PICKER + page).codes == {
        "guide[small]": ["alpha"],
        "guide[large,a]": ["A", "alpha"],
        "guide[large,b]": ["1", "alpha"],
    }


def test_a_picker_after_a_scenario_ends_with_it(project):
    page = block("a") + ".. scenario:: one\n\n" + PICKER + block("{{ model.id }}")
    page += ".. scenario:: two\n\n.. variants:: n in [1, 2]\n\n" + block("{{ n }}")
    page += ".. scenario:: three\n\n" + block("c")
    assert list(read(project, CATALOG + page).codes) == [
        "guide",
        *(f"guide#one[{name}]" for name in ("small", "other", "large")),
        "guide#two[1]",
        "guide#two[2]",
        "guide#three",
    ]
    assert read(project, CATALOG + page + block("{{ n }}")).reported[0][2] == "unknown-name"


def test_a_picker_above_all_scenarios_serves_each(project):
    page = PICKER + ".. scenario:: one\n\n" + block("a") + ".. scenario:: two\n\n"
    assert len(read(project, CATALOG + page + block("{{ model.id }}")).codes) == 6


def test_a_scenarios_options_go_to_each_step(project):
    page = ".. scenario:: s\n   :requires: gpus={{ model.gpus }}\n   :timeout: 5s\n\n" + PICKER
    page += block("a", requires="root") + block("b", timeout="10m")
    first, second = read(project, CATALOG + page).scenarios["guide#s[large]"].steps
    assert (first.needs, first.timeout) == (Needs(gpus=8, root=True), 5)
    assert (second.needs, second.timeout) == (Needs(gpus=8), 600)


def test_what_the_html_page_drops_is_no_step(project):
    project.configure("extensions.append('sphinx.ext.ifconfig')\ntags.add('mine')")
    conditions = ["only:: mine", "only:: dummy", "only:: builder_html", "ifconfig:: not project"]
    page = "".join(f".. {each}\n\n" + indent(block(each), "   ") for each in conditions)
    assert read(project, page).codes == {"guide": ["only:: mine", "only:: builder_html"]}


@pytest.mark.parametrize("shown", [False, True])
def test_a_todo_counts_only_where_it_is_shown(project, shown):
    project.configure(f"extensions.append('sphinx.ext.todo')\ntodo_include_todos = {shown}")
    page = ".. todo::\n\n" + indent(block("todo"), "   ") + block("a")
    assert read(project, page).codes == {"guide": ["todo"] * shown + ["a"]}


def test_a_highlight_that_only_drops_sets_no_language(project):
    page = ".. highlight:: sh\n\n.. only:: latex\n\n   .. highlight:: text\n\n::\n\n   a\n"
    assert read(project, page).codes == {"guide": ["a"]}


@pytest.mark.parametrize(
    ("head", "margin"),
    [
        (".. versionadded:: 1.0", 3),
        (".. deprecated:: 1.0", 3),
        (".. py:function:: f(x)\n\n   :param x: Get it so.", 6),
    ],
)
def test_a_block_that_sphinx_puts_among_text_is_a_step(project, head, margin):
    page = f"{head}\n\n" + indent(block("a"), " " * margin)
    assert read(project, page).codes == {"guide": ["a"]}


def test_the_output_of_a_doctest_needs_no_language(project):
    project.configure("extensions.append('sphinx.ext.doctest')")
    page = ".. testcode::\n\n   print(1)\n\n.. testoutput::\n\n   1\n"
    assert read(project, page).codes == {"guide": ["print(1)"]}


def test_the_limit_on_scenarios(project, monkeypatch):
    monkeypatch.setattr(scenarios, "MAX_SCENARIOS", 2)
    assert read(project, CATALOG + PICKER + block("a")).reported == [("guide.rst", 7, "too-large")]


def tab_sets(inner):
    keys = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=3, unique=True)

    @st.composite
    def tab_set(draw):
        synced = draw(st.booleans())
        made = [Tab(key, ("tab", key) if synced else None, draw(inner)) for key in draw(keys)]
        return TabSet(made, made[0])

    return st.lists(tab_set(), max_size=3)


def all_tabs(items):
    return [each for item in items for tab in item.tabs for each in (tab, *all_tabs(tab.items))]


@given(tab_sets(tab_sets(st.just([]))))
def test_every_tab_is_on_a_path_and_no_path_is_idle(items):
    taken = set()
    for path in paths_through(items):
        assert not items or not taken.issuperset(path.tabs)
        taken.update(path.tabs)
    assert taken == set(all_tabs(items))


def test_a_step_knows_the_headings_above_it_and_its_fingerprint_does_not(project):
    def scenario(heading):
        text = f"Top\n===\n\n{block('a')}{heading}\n-----------\n\n{tabs(tab('b'))}"
        (found,) = read(project, text).plan.scenarios
        return found

    steps = scenario("Use ``it``").steps
    assert steps[1].headings[-2:] == ("Top", "Use it")
    assert steps[0].headings[-1] == "Top"
    assert scenario("Other").fingerprint == scenario("Use ``it``").fingerprint


def test_a_when_ends_with_its_content(project):
    inner = ".. when:: model.family == 'Beta'\n\n" + indent(block("{{ model.id }}"), "   ")
    page = ".. when:: model.gpus == 1\n\n" + indent(inner + block("one"), "   ")
    assert read(project, CATALOG + PICKER + page + block("{{ model.gpus }}")).codes == {
        "guide[small]": ["one", "1"],
        "guide[other]": ["other", "one", "1"],
        "guide[large]": ["8"],
    }


def test_a_picker_below_the_last_step_makes_no_variants(project):
    assert list(read(project, CATALOG + block("a") + PICKER).codes) == ["guide"]


def test_the_selected_tab_is_the_one_taken_again(project):
    second = tab("B").replace("\n", "\n   :selected:\n", 1)
    page = tabs(tab("A"), second) + tabs(tab("X"), tab("Y"), tab("Z"))
    assert list(read(project, page).codes) == ["guide[a,x]", "guide[b,y]", "guide[b,z]"]


def test_labels_and_headings_follow_the_variant(project):
    page = "Run :value:`model.id`\n=====================\n\n" + tabs(tab(":value:`model.family`"))
    scenario = read(project, CATALOG + PICKER + page).scenarios["guide[other,beta]"]
    assert (scenario.steps[0].headings, scenario.steps[0].anchor) == (("Run other",), "run")


@pytest.mark.parametrize(
    ("page", "rule"),
    [
        (tabs(tab("A", ".. scenario:: s\n\n" + block("a"))), "bad-scenario"),
        (
            ".. scenario:: s\n   :requires: arch=gfx942\n\n" + block("a", requires="arch=gfx90a"),
            "bad-option",
        ),
    ],
)
def test_a_scenario_that_cannot_be(project, page, rule):
    assert [each for _, _, each in read(project, page).reported] == [rule]


def test_when_in_myst(project):
    page = "```{variants} n in [1, 2]\n```\n"
    for condition in ("n > 1", "true", "false"):
        page += f"````{{when}} {condition}\n```sh\necho '{condition}'\n```\n````\n"
    assert read(project, page, "guide.md").codes == {
        "guide[1]": ["echo 'true'"],
        "guide[2]": ["echo 'n > 1'", "echo 'true'"],
    }


def test_each_part_offers_its_scenarios_below_its_last_step(project):
    page = tabs(tab("A"), tab("B")) + "Text.\n\n.. scenario:: s\n\n" + block("c")
    offers = [note_of(node, Offer) for node in read(project, page).doctree().children]
    assert offers == [None, Offer("guide", [0, 1]), None, None, None, Offer("guide", [2])]


def test_a_when_that_no_variant_meets_defines_nothing(project):
    when = ".. when:: {0}\n\n   .. |word| replace:: {0}\n\n".format
    assert read(project, when("true") + when("false") + "|word|").doctree()[-1].astext() == "true"


def test_a_highlight_that_ifconfig_drops_still_sets_the_language_as_in_sphinx(project):
    project.configure("extensions.append('sphinx.ext.ifconfig')")
    page = ".. ifconfig:: False\n\n   .. highlight:: sh\n\n::\n\n   a\n"
    assert read(project, page).codes == {"guide": ["a"]}


def test_a_scenario_with_no_timeout_leaves_the_default(project):
    [step] = read(project, ".. scenario:: s\n\n" + block("a")).scenarios["guide#s"].steps
    assert step.timeout == 600
