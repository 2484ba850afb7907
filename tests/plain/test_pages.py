"""Plain files as scenarios: tabs, options, blocks with no language, and what is passed over."""

from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinxext.execdocs.plain import plan_of_files, read_pages
from sphinxext.execdocs.syntax.programs import guess_language


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, name="a.md"):
        (tmp_path / name).write_text(dedent(text))
        return plan_of_files([tmp_path / name])

    return read


def codes(plan):
    assert plan.findings == ()
    return {each.id: [step.code for step in each.steps] for each in plan.scenarios}


def fence(code, language="sh"):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Acme\n## Old\n### Deep\n\nUse\n---\n\n```sh\ntrue\n```"),
        (
            "a.rst",
            "====\nAcme\n====\n\nOld\n===\n\nDeep\n----\n\nUse\n===\n\n.. code:: sh\n\n   true",
        ),
    ],
)
def test_a_step_has_the_headings_above_it(plan, name, text):
    [scenario] = plan(text, name)[0].scenarios
    assert scenario.steps[0].headings == ("Acme", "Use")


def rst(head, content=""):
    return f".. {head}\n\n{indent(content, '   ')}\n"


def code(text):
    return rst("code:: sh", text + "\n")


def each(form):
    return "".join(map(form, ("One", "Two")))


TABS = {
    "mkdocs.md": each(lambda n: f'=== "{n}"\n\n{indent(fence(n), "    ")}\n'),
    "tight.md": each(lambda n: f'=== "{n}"\n{indent(fence(n), "    ")}'),
    "in-a-note.md": "???+ tip\n"
    + each(lambda n: indent(f'=== "{n}"\n    ```sh\n    {n}\n    ```\n', "    ")),
    "in-a-list.md": "1. Pick:\n\n"
    + each(lambda n: f'    === "{n}"\n\n{indent(fence(n), " " * 8)}\n'),
    "pymdown.md": each(lambda n: f"/// tab | {n}\n//// note\n{fence(n)}////\n///\n\n"),
    "after-a-note.md": each(lambda n: f"/// tab | {n}\n//// note\nA.\n////\n{fence(n)}///\n\n"),
    "myst.md": "::::{tab-set}\n"
    + each(lambda n: f":::{{tab-item}} {n}\n{fence(n)}:::\n")
    + "::::\n",
    "docusaurus.mdx": "<Tabs>\n"
    + each(lambda n: f'  <TabItem value="{n}">\n{indent(fence(n), "    ")}  </TabItem>\n')
    + "</Tabs>\n",
    "formatted.mdx": '<Tabs\n  values={[{label: "a > b"}]}>\n'
    + each(
        lambda n: f'  <TabItem\n    value="{n}"\n    label={{<b>A</b>}}>\n\n{fence(n)}</TabItem>\n'
    )
    + "</Tabs>\n",
    "one-line.mdx": f'<Tabs><TabItem value="One">Do:\n\n{fence("One")}\n'
    + f'</TabItem><TabItem value="Two">\n\n{fence("Two")}\nDone.</TabItem></Tabs>\n',
    "design.rst": rst("tab-set::", each(lambda n: "{% a %}\n" + rst(f"tab-item:: {n}", code(n)))),
    "vitepress.md": "::: code-group\n" + each(lambda n: fence(n, f"sh [{n}]")) + ":::\n",
    "sync.md": "::::{tab-set}\n"
    + each(lambda n: f":::{{tab-item}} A\n---\nsync: {n}\n---\n{fence(n)}:::\n")
    + "::::\n",
    "inline.rst": each(lambda n: rst(f"tab:: {n}", code(n))),
    "code-tab.rst": rst("tabs::", each(lambda n: rst(f"code-tab:: sh {n}", n + "\n"))),
}


@pytest.mark.parametrize("name", TABS)
def test_each_tab_is_a_scenario_and_each_step_has_its_line(plan, name):
    block = code if name.endswith(".rst") else fence
    text = block("first") + "\n" + TABS[name] + "\nText.\n\n" + block("last")
    found, passed_over = plan(text, name)
    assert codes(found) == {
        f"{name}[one]": ["first", "One", "last"],
        f"{name}[two]": ["first", "Two", "last"],
    }
    assert passed_over == []
    for step in (step for scenario in found.scenarios for step in scenario.steps):
        assert text.split("\n")[step.line - 1].strip() == step.code


def test_tabs_with_one_label_go_together_and_a_tab_with_no_step_is_a_path(plan):
    def tab(label, text):
        return f'=== "{label}"\n\n{indent(text, "    ")}\n'

    text = tab("C", fence("c1")) + tab("C++", fence("p1")) + tab("None", "Text.\n") + "Then:\n\n"
    text += tab("C++", fence("p2")) + tab("C", fence("c2"))
    assert codes(plan(text)[0]) == {
        "a.md[c]": ["c1", "c2"],
        "a.md[c,2]": ["p1", "p2"],
        "a.md[none,c]": ["p2"],
    }


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("execdocs: skip It needs a cluster.", {"skip": "It needs a cluster."}),
        ('execdocs: skip="Slow"', {"skip": "Slow"}),
        ("execdocs: skip 'Slow'", {"skip": "Slow"}),
        ("execdocs skip: Slow", {"skip": "Slow"}),
        ("skip", {"skip": "The page says to skip it."}),
        ("skip ahead if you like", {"skip": None}),
        ("execdocs-ignore: prompt", {"skip": None}),
        ("execdocs:\n  exit 1\n  :timeout: 5s\n", {"exit": 1, "timeout": 5}),
        ("execdocs: background -->\n<!-- execdocs: ready ls a", {"ready": "ls a"}),
        ("execdocs: file a.sh", {"file": "a.sh", "language": "file"}),
    ],
)
def test_options_in_a_comment_are_for_the_next_block_alone(plan, comment, expected):
    [scenario] = plan(f"Text.\n<!-- {comment} -->\n{fence('a')}\n{fence('b')}")[0].scenarios
    first, second = scenario.steps
    assert {name: getattr(first, name) for name in expected} == expected
    assert (second.skip, second.exit, second.language) == (None, 0, "shell")


def test_a_fence_directly_below_html(plan):
    text = "<details>\n<summary>A</summary>\n<!-- skip -->\n" + fence("a\n\nb") + "</details>\n\n"
    first, second = plan(text + fence("c"))[0].scenarios[0].steps
    assert (first.line, first.code, bool(first.skip), second.code) == (5, "a\n\nb", True, "c")


def test_options_in_rest(plan):
    text = (
        ".. execdocs: exit 2\n\n" + code("a") + ".. exec-block:: sh\n   :requires: root\n\n   b\n"
    )
    first, second = plan(text, "a.rst")[0].scenarios[0].steps
    assert (first.exit, second.needs.root) == (2, True)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("<!-- execdocs: skpi -->\n" + fence("a"), 1, "did you mean `skip`?"),
        ("<!-- execdocs:\ntimeout soon -->\n" + fence("a"), 2, "write it like `90s`"),
        ("<!-- execdocs: colour -->\n" + fence("a"), 1, "the options are requires, "),
        ("<!-- execdocs: ready true -->\n" + fence("a"), 1, "needs :background:"),
        ("<!-- execdocs: skip -->\n\nText.\n\n" + fence("a"), 1, "no block stands directly"),
        (fence("a") + "<!-- execdocs: skip -->\n", 4, "no block stands directly"),
        ("<!-- execdocs: exit 1 -->\n" + fence("a", "yaml") + fence("b"), 1, "cannot run"),
        ("```{variants} a in b\n```\n" + fence("a"), 1, "only Sphinx can follow `variants`"),
        (":::{selected} os=a\n" + fence("a") + ":::\n", 1, "only Sphinx can follow `selected`"),
        (fence("a") + "```{include} absent.md\n```\n", 4, "only Sphinx can follow"),
    ],
)
def test_a_page_that_is_not_understood_does_not_run(plan, text, line, message):
    found, _ = plan(text)
    [(page, finding)] = found.findings
    assert (found.scenarios, page, finding.line) == ((), "a.md", line)
    assert message in finding.message


def test_what_is_passed_over_is_named(plan):
    text = fence("a: 1", "yaml") + fence("Done in 3 s", "") + fence("{% if a %}b{% endif %}")
    text += "<pre>\nls\n</pre>\n"
    assert [str(each) for each in plan(text)[1]] == [
        "a.md:2: passed over: another language",
        "a.md:5: passed over: no language",
        "a.md:8: passed over: template statements",
        "a.md:10: passed over: inside HTML",
    ]
    table = "+-----------------+\n| .. code:: shell |\n+-----------------+\n"
    assert [each.message for each in plan(table, "a.rst")[1]] == ["in a table"]


def test_a_run_takes_the_code_as_the_reader_does(plan):
    text = fence("docker ps -f '{{.Id}}'", "zsh") + fence("$ echo a\na", "bash")
    text += (
        fence("pip install a", "")
        + "Or:\n\n    git clone a\n    cd a\n\n- A list\n\n    make it so\n"
    )
    steps = plan(text)[0].scenarios[0].steps
    assert [(step.line, step.language, step.code) for step in steps] == [
        (2, "shell", "docker ps -f '{{.Id}}'"),
        (5, "console", "$ echo a\na"),
        (9, "shell", "pip install a"),
        (13, "shell", "git clone a\ncd a"),
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("# Build\ncmake ..\nninja", "shell"),
        ("A=1 ./run.sh", "shell"),
        ("server start \\\n  one \\\n  two \\\n  three", "shell"),
        ("cat > a <<EOF\none\ntwo\nthree\nEOF", "shell"),
        ("$ tool\nDone", "console"),
        (">>> 1\n1", "pycon"),
        ("OSError: gated\n\nexport A=1", None),
        ("git version 2.39.5", None),
        ("pip      24.0\nwheel    0.43", None),
        ("make: *** No rule to make target", None),
        ("time taken for tests", None),
        ("source = 'a'", None),
        ("tool run [-h] [--fast]", None),
        ("ls\none\ntwo\nthree", None),
        ("LEVEL=3", None),
        ("import os", None),
    ],
)
def test_what_plainly_holds_commands(text, language):
    assert guess_language(text) == language


PIECES = [*TABS.values(), *"``` ::: /// === !!! > - <!-- --> </TabItem> .. :: \t \\".split(" ")]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES, "\n", "    ", "execdocs:", " tab:: a"]), max_size=12))
def test_any_text_is_read_without_an_exception(tmp_path_factory, pieces):
    folder = tmp_path_factory.mktemp("any")
    text = "".join(pieces)
    for name in ("a.md", "a.rst", "a.ipynb"):
        (folder / name).write_text(text)
    for page in read_pages([folder]):
        assert all(0 < step.line <= text.count("\n") + 1 for step in page.steps)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (rst("prompt:: bash", "ls"), "in `prompt`"),
        (rst("parsed-literal::", "ls"), "in `parsed-literal`"),
        (rst("testcode::", "f()"), "in `testcode`"),
        (rst("include:: gone.rst"), "in another file"),
    ],
)
def test_code_that_is_not_read_is_named(plan, text, reason):
    assert [str(each) for each in plan(text, "a.rst")[1]] == [f"a.rst:1: passed over: {reason}"]


def test_a_bare_doctest_is_a_step_as_it_is_under_sphinx(plan):
    [step] = plan("Try:\n\n- >>> f()\n  1\n- Done.\n", "a.rst")[0].scenarios[0].steps
    assert (step.line, step.language, step.code) == (3, "pycon", ">>> f()\n1")


def test_a_language_in_braces_and_a_deep_list_are_read(plan):
    lists = "".join(f"{'  ' * depth}- item\n" for depth in range(12))
    text = fence("one", "{bash}") + lists + indent(fence("two"), "  " * 12)
    assert codes(plan(text)[0]) == {"a.md": ["one", "two"]}


def test_a_folder_that_cannot_be_listed_is_named(tmp_path, monkeypatch):
    def refuse(path):  # Permissions do not stop root.
        raise PermissionError(13, "Permission denied", str(path))

    with monkeypatch.context() as patch:
        patch.setattr("os.scandir", refuse)
        [page] = read_pages([tmp_path])
    assert [(each.source, each.rule) for each in page.findings] == [(str(tmp_path), "not-checked")]


def test_a_comma_between_brackets_is_part_of_a_figure_s_name(plan):
    text = "<!-- execdocs:\nmetrics a.csv\nhigher {}\n-->\n" + fence("ls")
    [step] = plan(text.format("speed [tp=8, rate=4], score"))[0].scenarios[0].steps
    assert step.metrics.higher == ("speed [tp=8, rate=4]", "score")
    assert [fault.rule for _, fault in plan(text.format(","))[0].findings] == ["bad-option"]


def test_the_text_of_an_admonition_is_no_indented_block(plan):
    found, passed_over = plan("!!! note\n\n    ls -l\n")
    assert (found.scenarios, passed_over) == ((), [])


def test_the_tab_key_opens_no_tab(plan):
    assert codes(plan("<Tab> completes a word.\n\n" + fence("a"))[0]) == {"a.md": ["a"]}


def test_a_block_in_an_mdx_comment_is_no_step(plan):
    text = "{/*\n" + fence("old") + "*/}\n\n{/* A note */}\n" + fence("a")
    assert codes(plan(text, "a.mdx")[0]) == {"a.mdx": ["a"]}


def test_inline_tabs_that_start_a_new_set(plan):
    text = each(lambda n: rst(f"tab:: {n}", code(n))) + rst("tab:: One\n   :new-set:", code("a"))
    assert list(codes(plan(text, "a.rst")[0]).values()) == [["One", "a"], ["Two", "a"]]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        (".. note:: Run this::\n\n      ls\n\n   Then rest.\n", 3, "ls"),
        (".. note:: .. code:: sh\n\n      ls\n\n   Then rest.\n", 3, "ls"),
        ("Run this::\n\n$ ls\n$ pwd\n\nThen rest.\n", 3, "$ ls\n$ pwd"),
        (".. highlight:: sh\n\nA::\n\n$ b\n# c\n\n::\n\n   a\n", 10, "a"),
        (".. highlight:: sh\n\n.. code::\n\n   tool\n", 5, "tool"),
        (".. code:: sh\n   :caption: A\n      long one\n   :linenos:\n\n   a\n", 6, "a"),
        (".. code:: sh\n   :linenos:\n\n     a\n   b\n", 4, "  a\nb"),
        (
            ".. container:: wide\n\n   .. note:: A model-doc\n\n      .. code:: sh\n\n         a\n",
            7,
            "a",
        ),
        ("..\n\n   .. code:: sh\n\n      a\n", 5, "a"),
        ("..\n   .. code:: sh\n\n      old\n\n" + code("a"), 8, "a"),
        (".. Old:\n\n   .. code:: sh\n\n      old\n\n" + code("a"), 9, "a"),
        ("A term::\n   ls -l\n\n" + code("a"), 6, "a"),
        (".. highlight:: sh\n\nA::\n\n* b\n\nA::\n\n$ b\nc\n\n::\n\n   a\n", 14, "a"),
        (".. execdocs: file a\n\n.. code:: sh\n\n   {% a %}\n", 5, "{% a %}"),
        (".. highlight:: sh\n\n::\n\n   :a: b\n   ls\n", 5, ":a: b\nls"),
        (".. execdocs: file a.rst\n\n.. code:: rst\n\n   :orphan:\n\n   A\n", 5, ":orphan:\n\nA"),
    ],
)
def test_a_block_in_rest_is_read_as_docutils_does(plan, text, line, expected):
    [step] = plan(text, "a.rst")[0].scenarios[0].steps
    assert (step.line, step.code) == (line, expected)


@pytest.mark.parametrize(
    ("name", "text", "part"),
    [
        ("a.md", "```{include} part.txt\n```\n", fence("one")),
        ("a.md", fence(".. include:: part.inc", "{eval-rst}"), code("one")),
        ("a.md", fence(".. include:: part.txt", "{eval-rst}"), code("one")),
        ("a.rst", ".. include:: part.txt\n   :parser: commonmark\n", fence("one")),
        ("a.md", "```{include} part.txt\n:parser: rst\n```\n", code("one")),
        (
            "a.txt",
            ".. include:: part.inc\n\n.. tabs::\n\n   .. include:: <isonum.txt>",
            code("one"),
        ),
        ("a.rst", ".. include:: part.txt\n   :parser: myst_parser.sphinx_\n", fence("one")),
    ],
)
def test_an_included_file_is_in_the_markup_that_includes_it(plan, tmp_path, name, text, part):
    for suffix in ("txt", "inc"):
        (tmp_path / f"part.{suffix}").write_text(part)
    assert codes(plan(text, name)[0]) == {name: ["one"]}


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("| a |\n|---|\n| <pre>ls</pre> |\n", ["inside HTML"]),
        ('--8<-- "part.md"\n', ["in another file"]),
        ('{% include "part.md" %}\n', ["in another file"]),
        ("Write `<pre>` for that.\n", []),
    ],
)
def test_code_in_a_paragraph_or_behind_it_is_named(plan, text, reasons):
    assert [each.message for each in plan(text)[1]] == reasons


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("```sh\necho a\n\nThen:\n\n```sh\nfalse\n```\n", 1, "the block at line 6"),
        ("```json\n{}\n\n```sh\nfalse\n```\n", 1, "the block at line 4"),
        ("Text.\n\n```\nls\n", 3, "the rest of the page"),
        ("~~~sh\necho a\n\n```sh\nfalse\n```\n", 1, "the rest of the page"),
        ("- a\n\n  ```sh\n  echo a\n\n  ```sh\n  false\n  ```\n", 3, "the block at line 6"),
        ("```sh\necho a\n\n```\nfalse\n```\n\nDone.\n", 6, "the fence at line 1 has no end"),
    ],
)
def test_a_fence_that_is_never_closed_is_named(plan, text, line, words):
    found, _ = plan(text)
    [(_, finding)] = found.findings
    assert (finding.line, finding.rule, found.scenarios) == (line, "unclosed-fence", ())
    assert finding.message.endswith(words)


@pytest.mark.parametrize(
    "text", ["```sh\nls\n", "- ```sh\n  ls\n\n  pwd\n- a\n", fence("echo '\n``` `a` '")]
)
def test_a_fence_that_takes_in_nothing_else(plan, text):
    assert len(codes(plan(text)[0])["a.md"]) == 1


def test_the_fence_before_is_blamed_only_for_a_bare_one(plan):
    [(_, finding)] = plan(fence("a") + "```sh\nb\n\nText.\n")[0].findings
    assert finding.message.endswith("the rest of the page")


def test_a_longer_fence_may_hold_a_shorter_one(plan):
    text = "````sh\ncat <<'E' >a.md\n```sh\nls\n```\nE\n````"
    assert len(codes(plan(text)[0])["a.md"]) == 1


def test_a_program_that_the_page_runs_is_known_in_its_other_blocks(plan):
    blocks = ['mytool new "My Demo"', "mytool new --init", "mytool 1.2.3", "Created the demo"]
    found, passed_over = plan("".join(fence(each, "") for each in blocks))
    assert (codes(found), len(passed_over)) == ({"a.md": blocks[:2]}, 2)


def test_a_hidden_comment_with_no_block_is_for_the_one_below(plan):
    assert plan("<!-- execdocs: hidden -->\n" + fence("a"))[0].scenarios[0].steps[0].hidden


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('{{< highlight bash "linenos=table" >}}', "{{< /highlight >}}"),
        ("{{< highlight shell >}}", "{{< / highlight >}}"),
        ("{% highlight sh linenos %}", "{% endhighlight %}"),
    ],
)
def test_the_blocks_of_hugo_and_jekyll(plan, start, end):
    found, _ = plan(f"Run:\n{start}\n# first\n\nls\n{end}\nDone.")
    [step] = found.scenarios[0].steps
    assert (step.line, step.code) == (3, "# first\n\nls")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            "<!-- execdocs: hidden\ntimeout 5s\n\n```sh\ntouch a\n```\n-->\n" + fence("cat a"),
        ),
        (
            "a.md",
            "<!--\nexecdocs: hidden\ntimeout 5s\n  ```sh\n  touch a\n  ```\n-->\n" + fence("cat a"),
        ),
        (
            "a.rst",
            ".. execdocs: hidden\n   timeout 5s\n   .. code:: sh\n\n      touch a\n\n"
            + code("cat a"),
        ),
    ],
)
def test_a_step_that_readers_do_not_see(plan, name, text):
    steps = plan(text, name)[0].scenarios[0].steps
    assert [(step.code, step.hidden, step.timeout) for step in steps] == [
        ("touch a", True, 5),
        ("cat a", False, 600),
    ]
    assert steps[0].line == 5


def test_a_block_in_any_other_comment_is_no_step(plan):
    assert codes(plan(f"<!-- Old:\n{fence('rm a')}-->\n{fence('ls')}")[0]) == {"a.md": ["ls"]}
    found, _ = plan(f"<!-- execdocs: exit 1\n{fence('rm a')}-->\n{fence('ls')}")
    assert [step.code for step in found.held_back[0].steps] == ["ls"]


def test_a_comment_reaches_the_block_that_the_next_paragraph_opens(plan):
    text = ".. execdocs: timeout 5s\n\nStart the server,\nand wait{}\n\n   make serve\n"
    assert plan(text.format("::"), "a.rst")[0].scenarios[0].steps[0].timeout == 5
    [(_, finding)] = plan(text.format(".\n\n::"), "a.rst")[0].findings
    assert finding.rule == "bad-option"


def test_markup_that_is_nested_too_deeply_is_named(plan):
    [(_, finding)] = plan(".. note:: " * 2000 + "Run::\n\n   ls\n", "a.rst")[0].findings
    assert (finding.rule, finding.message) == ("not-checked", "its markup is nested too deeply")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (rst("exec-block:: sh\n   :when: a", "ls"), "needs-conf"),
        (rst("container:: model-doc a", code("ls")), "needs-conf"),
        (rst("datatemplate:yaml:: a.yaml", code("ls")), "needs-conf"),
        (rst("include:: part.txt\n   :start-after: a"), "needs-conf"),
        (".. execdocs: exit 1\n   exit 2\n\n" + code("ls"), "bad-option"),
        (".. execdocs: optional yes\n\n" + code("ls"), "bad-option"),
    ],
)
def test_rest_that_cannot_run_as_it_is(plan, tmp_path, text, rule):
    (tmp_path / "part.txt").write_text(code("ls"))
    found, _ = plan(text, "a.rst")
    assert ([each.rule for _, each in found.findings], found.scenarios) == ([rule], ())


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        (rst("literalinclude:: a.sh"), ["in another file"]),
        (rst("include:: a.rst\n   :literal:"), ["in another file"]),
        (rst("include:: <isonum.txt>"), []),
        (rst("csv-table::", '"a", ".. code:: sh\n\n   ls"'), ["in a table"]),
    ],
)
def test_rest_that_is_passed_over(plan, text, reasons):
    assert [each.message for each in plan(text, "a.rst")[1]] == reasons


def test_a_check_gets_the_catalog_s_images_and_the_page_s_variables(tmp_path):
    (tmp_path / "a.yaml").write_text("image: {tag: 'app:1'}\nmodels: [{id: a, repo: b/c}]")
    (tmp_path / "bad.yaml").write_text("a: [")
    text = rst("catalog:: /*.yaml") + rst("scenario:: s\n   :requires: env=TOKEN")
    (tmp_path / "a.rst").write_text(text + rst("code:: sh\n   :substitutions:", "ls |a| {{ b }}"))
    [page] = read_pages([tmp_path])
    [scenario] = page.scenarios()
    assert sorted(each.rule for each in page.findings) == ["missing-key", "syntax"]
    assert (scenario.catalog_images[0].tag, page.repositories[0].name) == ("app:1", "b/c")
    assert (scenario.needs.env, scenario.steps[0].code) == (("TOKEN",), "ls ${_} ${_}")


@pytest.mark.parametrize("head", ["tip", "{note}"])
def test_an_emoji_in_an_admonition_is_no_option(plan, head):
    text = f":::{head}\n:bulb: Run it:\n{indent(fence('ls'), '  ')}:::\n"
    assert codes(plan(text)[0]) == {"a.md": ["ls"]}


def mdx_tabs(*labels):
    items = (f'<TabItem value="{label}">\n{fence(label)}</TabItem>\n' for label in labels)
    return f"<Tabs>\n{''.join(items)}</Tabs>\n"


def design_tabs(*labels):
    return rst("tab-set::", "".join(rst(f"tab-item:: {label}", code(label)) for label in labels))


def code_tabs(*heads):
    return rst("tabs::", "".join(rst(f"code-tab:: {head}", f"{head}\n") for head in heads))


@pytest.mark.parametrize(
    ("name", "text", "paths"),
    [
        ("a.mdx", mdx_tabs("a", "b") + mdx_tabs("b", "a"), {"a": "a a", "b": "b b"}),
        ("a.mdx", '<Tabs>\n<Tab title="a" />\n</Tabs>\n' + fence("b"), {"": "b"}),
        ("a.mdx", f"<Tab>\n{fence('a')}</Tab>\n", {"tab": "a"}),
        ("a.md", f"/// tab\n{fence('a')}///\n", {"tab": "a"}),
        ("a.md", '=== "a"\n    ls -l\n\n===! "b"\n\n  ```sh\n  b\n  ```\n', {"b": "b"}),
        (
            "a.md",
            f'=== "a"\n{indent(fence("a"), "  ")}===! "b"\n\n        ls -l\n',
            {"a,b": "a ls -l"},
        ),
        ("a.rst", design_tabs("a", "b") + design_tabs("b", "a"), {"a,b": "a b", "b,a": "b a"}),
        ("a.rst", code_tabs("sh", "py") + code_tabs("py", "sh"), {"sh": "sh sh", "py": "py py"}),
    ],
)
def test_which_tabs_make_a_set_and_which_go_together(plan, name, text, paths):
    scenarios = plan(text, name)[0].scenarios
    found = {",".join(one.tabs): " ".join(step.code for step in one.steps) for one in scenarios}
    assert found == paths


def test_the_options_of_a_directive(plan):
    text = "```{exec-block} sh\n---\nskip: It takes\n  a week.\noptional:\n---\n---\n```\n"
    text += "```{code-block} sh\na\n---\n```\n```{code-block} sh\n---\n```\n"
    first, *rest = plan(text)[0].scenarios[0].steps
    assert (first.line, first.skip, first.optional) == (7, "It takes a week.", True)
    assert [step.code for step in (first, *rest)] == ["---", "a\n---", "---"]


def test_what_is_a_title_in_rest(plan):
    text = "===\nTop\n===\n\nPart\n====\n\nNo title\n--\n\nNor\nxxxx\n\n" + code("a")
    assert plan(text, "a.rst")[0].scenarios[0].steps[0].headings == ("Top", "Part")


def test_a_table_is_passed_over_at_its_blocks_line(plan):
    assert [each.line for each in plan("+--+\n| .. code:: sh |\n", "a.rst")[1]] == [2]


@pytest.mark.parametrize(
    ("text", "written_to_run", "guessed"),
    [
        (fence("a") + fence("ls -l", ""), False, ["ls -l"]),
        (fence("a", "{exec-block} sh\n:timeout: {{ a }}"), True, []),
        ("<!-- execdocs: file a -->\n" + fence("ls -l", ""), True, []),
    ],
)
def test_what_a_check_is_told_of_a_page(tmp_path, text, written_to_run, guessed):
    (tmp_path / "a.md").write_text(text)
    [page] = read_pages([tmp_path])
    assert (page.is_written_to_run, page.findings) == (written_to_run, [])
    assert [step.code for step in page.guessed] == guessed


def test_which_files_in_a_folder_are_pages(tmp_path):
    for name in ("a.rst", "part.rst", "sub/b.MD", ".git/c.md", "vendor/d.md", "e.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(".. include:: part.rst" if name == "a.rst" else "")
    (tmp_path / "gone.md").symlink_to("nowhere")
    assert [page.path.name for page in read_pages([tmp_path])] == ["a.rst", "b.MD"]
    with pytest.raises(FileNotFoundError):
        read_pages([tmp_path / "absent.md"])


def test_a_file_that_shows_prompts_stays_a_file(plan):
    [step] = plan("<!-- execdocs: file a -->\n" + fence("$ ls"))[0].scenarios[0].steps
    assert step.language == "file"
