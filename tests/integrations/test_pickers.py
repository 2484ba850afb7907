"""The real `rocm_docs.selector`, and `model-doc` containers, as scenarios."""

from itertools import product
from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.integrations import choices
from sphinxext.execdocs.integrations.choices import Answer, Question, holds, selections
from tests.extract.test_scenarios import block, tab, tabs
from tests.reading import read


@pytest.fixture
def project(project):
    project.configure("extensions.append('rocm_docs.selector')")
    return project


def directive(head, content="", **options):
    lines = "".join(f":{name.replace('_', '-')}: {value}\n" for name, value in options.items())
    return f".. {head}\n" + indent(f"{lines}\n{content}", "   ") + "\n"


def option(value, **options):
    return directive(f"selector-option:: {value.title()}", value=value, **options)


def selector(key, *values, **options):
    content = "".join(each if "::" in each else option(each) for each in values)
    return directive(f"selector:: {key.title()}", content, key=key, **options)


def selected(condition, content=None):
    return directive(f"selected:: {condition}", content or block(condition))


def test_each_choice_is_a_scenario_even_one_with_no_content(project):
    page = selector("os", "ubuntu", "rhel", "sles") + selector("prose", "a", "b", "c", "d")
    page += selected("os=ubuntu", block("mkdir build")) + selected("os=rhel", block("cd build"))
    assert read(project, page + block("ls")).codes == {
        "guide[ubuntu]": ["mkdir build", "ls"],
        "guide[rhel]": ["cd build", "ls"],
        "guide[sles]": ["ls"],
    }


def test_unrelated_choices_are_covered_and_related_ones_combined(project):
    page = selector("os", "deb", "rpm") + selector("way", "pip", "tar", "git")
    page += "".join(map(selected, ["os=deb", "os=rpm", "way=pip way=tar", "way=git"]))
    assert list(read(project, page).codes) == ["guide[deb,pip]", "guide[rpm,tar]", "guide[deb,git]"]
    page += selected("os=rpm", selected("way=git", block("both")))
    assert read(project, page).codes["guide[rpm,git]"] == ["os=rpm", "way=git", "both"]


def test_only_what_a_reader_can_pick(project):
    page = selector("gpu", option("mi300 gfx=gfx942"), option("w7900 gfx=gfx1100"))
    page += selector("os", "linux", option("windows", disable_cond="gfx=gfx942"))
    page += selector("version", "22.04", "24.04", show_cond="os=linux")
    page += "".join(map(selected, ["gfx=gfx942", "os=windows", "version=24.04"]))
    codes = read(project, page).codes
    assert codes["guide[w7900,windows]"] == ["os=windows"]
    assert {code for each in codes.values() for code in each} == {
        "gfx=gfx942",
        "os=windows",
        "version=24.04",
    }
    assert [id_ for id_ in codes if "windows" in id_] == ["guide[w7900,windows]"]
    page += selected("gpu=mi300 os=windows") + selected("other=page")
    scenarios = read(project, page).scenarios
    assert [step.skip for step in scenarios.pop("guide[never-shown]").steps] == [
        "No choice gives gpu=mi300 os=windows.",
        "No choice gives other=page.",
    ]
    assert list(scenarios) == list(codes)


def test_one_key_with_a_selector_for_each_earlier_answer(project):
    page = selector("os", "deb", "rpm") + selector("way", "apt", "tar", show_cond="os=deb")
    page += selected("os=rpm", selector("way", "dnf", "tar"))
    page += "".join(map(selected, ["os=deb way=apt", "os=rpm way=dnf", "way=tar"]))
    assert read(project, page).codes == {
        "guide[deb,apt]": ["os=deb way=apt"],
        "guide[deb,tar]": ["way=tar"],
        "guide[rpm,dnf]": ["os=rpm way=dnf"],
        "guide[rpm,tar]": ["way=tar"],
    }


def test_with_no_selector_in_sight_the_conditions_give_the_choices(project):
    codes = read(project, selected("os=deb") + selected("os=rpm")).codes
    assert codes == {"guide[deb]": ["os=deb"], "guide[rpm]": ["os=rpm"]}


def test_answers_that_two_questions_share_are_named_with_their_key(project):
    page = selector("a", "yes", "no") + selector("b", "yes", "no") + selected("a=no b=yes")
    assert list(read(project, page).codes) == ["guide[a-no,b-yes]"]


def test_a_tab_is_taken_again_only_where_it_reads_otherwise(project):
    page = selector("os", "deb", "rpm") + selected("os=deb") + selected("os=rpm")
    page += tabs(tab("A"), tab("B", block("B") + selected("os=rpm", block("inner"))), tab("C"))
    assert list(read(project, page).codes) == [
        *(f"guide[deb,{name}]" for name in "abc"),
        "guide[rpm,b]",
    ]


def test_a_scenario_cannot_start_under_a_choice(project):
    page = selector("os", "deb") + selected("os=deb", ".. scenario:: a\n\n" + block("a"))
    assert [rule for _, _, rule in read(project, page).reported] == ["bad-scenario"]


def test_the_limit_on_combinations(project, monkeypatch):
    monkeypatch.setattr(choices, "MAX_COMBINATIONS", 3)
    page = selector("a", "p", "q") + selector("b", "r", "s") + selected("a=p b=r")
    assert [rule for _, _, rule in read(project, page).reported] == ["too-large"]


def model(tags, content):
    return directive(f"container:: model-doc {tags}", content)


def test_each_model_and_tab_is_a_scenario(project):
    page = directive("raw:: html", '<div data-param-v="net_3.1">Net</div>') + block("pull")
    page += "".join(model(tag, tabs(tab("A", block(tag)), tab("B"))) for tag in ("net_3.1", "big"))
    assert read(project, page + model("big net_3.1", block("end"))).codes == {
        "guide[net_3.1,a]": ["pull", "net_3.1", "end"],
        "guide[net_3.1,b]": ["pull", "B", "end"],
        "guide[big,a]": ["pull", "big", "end"],
        "guide[big,b]": ["pull", "B", "end"],
    }


def test_the_built_page_reads_as_it_does_with_no_scenarios(project):
    project.write("guide.rst", selector("os", "deb", "rpm") + selected("os=deb") + block("ls"))
    conf = "extensions.append('rocm_docs.selector'); html_theme = 'sphinx_book_theme'\n"
    articles = []
    for setting in ("", "execdocs_pages = []"):
        project.configure(conf + setting)
        assert project.build("-E").returncode == 0
        html = (project.folder / "html/guide.html").read_text()
        articles.append(html.partition("<article")[2].partition("</article>")[0])
    assert "data-show-cond" in articles[0]
    assert articles[0] == articles[1]


CONDITIONS = st.dictionaries(
    st.sampled_from("abcd"), st.sets(st.sampled_from("xyz"), min_size=1).map(tuple), max_size=2
)


@given(st.lists(st.lists(CONDITIONS, min_size=1, max_size=2).map(tuple), max_size=5))
def test_all_that_a_reader_can_see_or_pick_is_in_a_selection(steps):
    questions = [Question(key, tuple(map(Answer, "xyz"))) for key in "abcd"]
    found = [selection.state for selection in selections(questions, steps)]
    for values in product("xyz", repeat=4):
        state = dict(zip("abcd", values, strict=True))
        for conditions in steps:
            assert any(holds(conditions, each) == holds(conditions, state) for each in found)
            for key in (key for condition in conditions for key in condition):
                assert any(each[key] == state[key] for each in found)
    assert len({tuple(state.items()) for state in found}) == len(found)


@pytest.mark.parametrize("order", [1, -1])
def test_an_answer_is_given_only_where_it_is_shown_whichever_question_comes_first(order):
    way = Question("way", (Answer("apt", shown={"os": ("deb",)}), Answer("tar")))
    questions = [Question("os", (Answer("deb"), Answer("rpm"))), way][::order]
    steps = [({"os": (os,), "way": (way,)},) for os in ("deb", "rpm") for way in ("apt", "tar")]
    found = {(each.state["os"], each.state["way"]) for each in selections(questions, steps)}
    assert found == {("deb", "apt"), ("deb", "tar"), ("rpm", "tar")}


@pytest.mark.parametrize("rule", [{"disabled": {"os": ("deb",)}}, {"shown": {"never-set": ("a",)}}])
def test_an_answer_that_the_later_ones_rule_out(rule):
    questions = [
        Question("way", (Answer("dnf", **rule), Answer("tar"))),
        Question("os", (Answer("deb"),)),
    ]
    assert [each.state["way"] for each in selections(questions, [({"way": ("dnf",)},)])] == ["tar"]
