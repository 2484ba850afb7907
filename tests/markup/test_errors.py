"""Each bad page, with the line and rule of every finding. `!` marks the lines."""

from textwrap import dedent

import pytest

from tests.reading import MODELS, read

CATALOG = ".. catalog:: models.yaml\n\n.. variants:: model in models\n\n"
MYST_CATALOG = "```{catalog} models.yaml\n```\n```{variants} model in models\n```\n"


def check(project, text, name="guide.rst"):
    """A line that ends in `  !rule` must have that finding, and no other line any."""
    lines = [line.partition("  !") for line in text.split("\n")]
    reading = read(project, "\n".join(code for code, _, _ in lines), name)
    assert reading.reported == [(name, n, rule) for n, (_, _, rule) in enumerate(lines, 1) if rule]
    return [finding.message for finding in reading.findings]


def test_all_errors_come_in_one_pass_and_once_for_all_variants(project):
    page = """\
        A paragraph that
        runs on to :value:`model.rpeo`,  !unknown-key
        then ``{{ modle.id }}``  !unknown-name
        and {{ model.name }} but not {{ other }}.  !prose-braces

        Title :value:`models`  !bad-value
        =====================

        .. exec-block:: shell
           :requires: gpu={{ model.gpus }}  !bad-option
           :timeout: soon  !bad-option
           :retries: -1  !bad-option
           :exit: 256  !bad-option
           :skip:  !bad-option
           :ready: true  !bad-option
           :creates: {{ model.di }}  !unknown-key
           :higher: speed  !bad-option

           echo {{ model.id }}
           echo {{ model.name }}  !unsafe-value
           echo {{ model.id | }}  !bad-expression
           echo {{ model.id }  !bad-expression

        .. exec-block:: shel  !bad-language

           true

        ::

           true  !no-language

        .. exec-block: shell  !lost-block

           true

        .. exec-block:: shell  !markup
           :timout: 1s

           true

        .. exec-blok:: shell  !markup

           true

        .. include:: absent.txt  !markup

        .. literalinclude:: absent.sh  !markup

        .. when:: model.gated  !unknown-key

           Text.

        .. model-table::  !unknown-key
           :columns: name, rpeo

        .. data-table:: image  !bad-value

        .. docker-image:: models  !bad-value

        .. scenario:: two words  !bad-scenario

        .. when:: model.gpus > 1

           .. scenario:: inner  !bad-scenario
    """
    messages = check(project, CATALOG + dedent(page))
    assert messages[0].startswith("`model` has no key `rpeo`; did you mean `repo`? (")
    assert messages[0].endswith("models.yaml:6)")
    assert ":value:`model.name`" in messages[2]
    assert "`shel` blocks cannot run; did you mean `shell`?" in messages


@pytest.mark.parametrize("settings", ["", "suppress_warnings = ['myst']"])
def test_options_that_myst_drops(project, settings):
    project.configure(settings)
    page = """\
        ```{exec-block} shell
        :when: "a" in model.id  !bad-option
        true
        ```
        ```{exec-block} shell
        :skip: see issue #1  !bad-option
        true
        ```
        ::::{note}
        :::{exec-block} shell
        :timout: 1s  !bad-option
        :hidden: false  !bad-option
        true
        :::
        ::::
        ```{exec-block} shell
        :timeout: 1s
        :timeout: 2s  !bad-option
        ```
        ```{exec-block} shell
        :creates: file
        : > file  !bad-option
        true
        ```
        ```
        true  !no-language
        ```

            true  !no-language
    """
    page = dedent(page).replace("2s  !bad-option", "2s  !bad-option\ntrue")
    messages = check(project, MYST_CATALOG + page, "guide.md")
    assert ["in single quotes" in each for each in messages[:3]] == [True, True, False]


def test_myst_options_with_braces_or_quotes(project):
    page = """\
        ```{exec-block} shell
        :when: '"ar" in model.id'
        :creates: {{ model.id }}.csv
        :requires: gpus={{ model.gpus }}

        : > {{ model.id }}.csv
        ```
    """
    [scenario] = read(project, MYST_CATALOG + dedent(page), "guide.md").scenarios.values()
    [step] = scenario.steps
    assert (step.creates, step.needs.gpus, step.code) == ("large.csv", 8, ": > large.csv")


@pytest.mark.parametrize("extensions", [[], ["substitution"]])
def test_braces_in_myst_prose(project, extensions):
    project.configure(f"myst_enable_extensions = {extensions}\nmyst_substitutions = {{'a': 'b'}}")
    check(project, MYST_CATALOG + "{{ a }}\n\nOne\n{{ model.name }}  !prose-braces", "guide.md")


@pytest.mark.parametrize(
    "start",
    [
        ".. catalog:: model.yaml  !missing-file",
        ".. catalog:: *.yaml  !bad-option",
        ".. catalog:: models.yaml  !markup\n   :sa: a",
        ".. catalog:: *.json  !missing-file\n   :as: models",
        ".. catalog:: models.yaml  !missing-file\n   :schema: absent.json",
    ],
)
def test_a_missing_catalog_is_one_error(project, start):
    check(project, start + "\n\n.. variants:: model in models\n\n:value:`model.id` ``{{ image }}``")


@pytest.mark.parametrize(
    "directive",
    [
        "models  !bad-expression",
        "model in []  !bad-value",
        "model in [{'id': ' '}]  !bad-value",
        "model in models  !markup\n   :lable: name",
        "other in models\n.. variants:: model in models  !two-pickers",
        "model in image  !bad-value",
        "model in range(5001)  !too-large",
        "model in models  !duplicate-id\n   :id: family",
        "model in models  !unknown-key\n   :group: famly",
    ],
)
def test_a_bad_picker_is_one_error(project, directive):
    check(project, f".. catalog:: models.yaml\n\n.. variants:: {directive}\n\n:value:`model.id`")


def test_a_data_error_is_at_the_data_files_line_and_once_for_all_pages(project):
    project.write("models.yaml", MODELS.replace("id: large", "id: small"))
    project.write("second.rst", CATALOG)
    assert read(project, CATALOG).reported == [("models.yaml", 16, "duplicate-id")]


def test_needs_that_no_host_could_meet(project):
    block = ".. exec-block:: shell\n   :requires: arch={}\n\n   true{}\n\n"
    check(project, block.format("gfx942", "") + block.format("gfx90a", "  !bad-option"))
    for option in (":optional:", ":skip: No."):
        check(project, block.format("gfx942", "") + block.format(f"gfx90a\n   {option}", ""))


def test_a_reference_with_no_direction(project):
    page = """\
        .. exec-block:: shell
           :metrics: out.json
           :higher: speed
           :reference: {"speed (tok/s)": 1, "time": 2}  !bad-option

           true
    """
    [message] = check(project, dedent(page))
    assert "`time`" in message


def test_two_scenarios_with_one_id(project):
    part = ".. scenario:: twin{}\n\n.. code-block:: shell\n\n   true\n\n"
    [message] = check(project, part.format("") + part.format("  !duplicate-scenario"))
    assert message.endswith("its own name, and each tab its own label or :sync: key")


def test_a_page_that_does_not_run_may_have_any_block(project):
    project.configure("execdocs_pages = ['how-to/**']")
    page = "::\n\n   x\n\n.. code-block:: shell\n\n   {{ x }}\n\n.. include:: absent.txt\n\n"
    page += ".. code-block: shell\n\n   x\n\n"
    assert read(project, page + "``{{ x }}`` `a <{{x}}>`__").scenarios == {}


def test_strict_builds_fail_until_the_fault_is_mended(project):
    project.configure("exclude_patterns = ['guide.rst']")
    project.write("models.yaml", MODELS)
    project.write("index.rst", ".. catalog:: models.yaml\n\n:value:`image.tga`")
    for _ in range(2):
        result = project.build(builder="dummy")
        assert result.returncode == 1
        assert "index.rst:3: WARNING: unknown-key: `image` has no key `tga`" in result.stderr
    project.write("models.yaml", MODELS.replace("  tag:", "  tga: x\n  tag:"))
    assert project.build(builder="dummy").returncode == 0


def test_values_of_the_wrong_kind(project):
    page = """\
        `card <ftp://{{model.id}}>`__  !bad-value

        .. when:: model.keys  !bad-value

           Text.

        .. docker-image:: {"tag": "a", "components": [1]}  !bad-value
        .. docker-image:: {"name": "a"}  !bad-value
        .. docker-image:: 5  !bad-value
        .. data-table:: [1]  !bad-value
        .. data-table:: 5  !bad-value
        .. exec-block:: yaml  !bad-language
           :timeout: 1s

           a: 1

        `card <{{model.nope}}>`__  !unknown-key

        `Mail <mailto:a@example.org>`__ with a stray *star.

        .. data-table:: models  !bad-expression
           :columns: 1 / (gpus - 8)
        .. exec-block:: shell  !markup
        .. when:: true  !markup
        .. exec-block:: shell
           :background:
           :ready: test {{ model.name }}  !unsafe-value
           :creates: {{ model.name }}

           true

        .. exec-block:: shell
           :metrics: a.json
           :tolerance: 5  !bad-option
           :reference: {"speed": "fast"}  !bad-option

           true
    """
    check(project, CATALOG + dedent(page))


@pytest.mark.parametrize(
    ("data", "option", "rule"),
    [("a: 1", ":as: two words", "bad-option"), ("[1]", "", "bad-data"), ("a: [", "", "syntax")],
)
def test_a_catalog_that_binds_nothing_is_one_error(project, data, option, rule):
    project.write("a.yaml", data)
    reading = read(project, f".. catalog:: a.yaml\n   {option}\n\n:value:`a`")
    assert [each for _, _, each in reading.reported] == [rule]


def test_a_variant_that_lacks_a_key_names_the_option(project):
    [message] = check(project, ".. variants:: n in [{'tag': 1}]  !unknown-key")
    assert message == "a variant has no key `id`; name the right one with :id:"


def test_a_finding_in_a_long_paragraph_is_not_put_on_the_twin_above(project):
    twin = ".. variants:: n in [1, 2]\n.. when:: n == 1\n\n   :value:`1 // (2 - n)`\n\n"
    check(project, twin + "Text\n" * 3 + "*and* :value:`1 // (2 - n)`  !bad-expression")


def test_a_block_with_no_language_keeps_its_commands_for_a_check(project):
    [held_back] = read(project, "::\n\n   ls -l\n\n::\n\n   Some output").plan.held_back
    assert [(step.language, step.code) for step in held_back.steps] == [("shell", "ls -l")]


def test_what_needs_no_finding(project):
    project.write("a[1].yaml", "b: 1")
    project.write("a.sh", "ls")
    page = """\
        .. catalog:: a[1].yaml
        .. catalog:: mod*.yaml
           :newest:
        .. variants:: model in models
           :label: name | upper
        .. exec-block:: yaml
           :verbatim:

           {{ a }}

        .. exec-block:: shell
           :metrics: out.json
           :higher: speed (tok/s)
           :reference: {"speed": 1}

           true

        .. literalinclude:: a.sh
           :diff: a.sh
        .. data-table:: []
           :columns: name
        .. data-table:: [{"a": {"b": 1}}]
        .. only:: latex

           ::

              output
    """
    check(project, dedent(page))
