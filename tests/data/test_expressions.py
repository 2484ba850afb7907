import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.data import DataError, as_text, read_data
from sphinxext.execdocs.data.expressions import evaluate
from sphinxext.execdocs.data.placeholders import find_placeholders
from sphinxext.execdocs.data.shell import check_value
from tests.reading import MODELS


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "models.yaml"
    path.write_text(MODELS + "box: {items: 3, 8: eight}\ngroups: [{g: A, m: [{id: 1}, {id: 2}]}]")
    return read_data(path).value


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("image.components.ROCm", "6.10"),
        ("'v' ~ image.components.ROCm", "v6.10"),
        ("models | sum(attribute='gpus') * 2", "20"),
        ("models | selectattr('gpus', '>', 1) | map(attribute='id') | join", "large"),
        ("models[0].repo.split('/')[1]", "Small-8B"),
        ("models[0].gated | default(false)", "false"),
        ("'--many' if models[0].gpus > 1", ""),
        ("box.items", "3"),
        ("'a title'.title()", "A Title"),
        ("['a', 'b'] | code | join", "ab"),
        ("2 ** 20 * 2 ** 20", "1099511627776"),
        ("(2 ** 99) ** 2 > 2 ** 0.5 * 1.5 ** 2", "true"),
        ("box[models[2].gpus]", "eight"),
        ("(groups | unnest('m'))[1].g", "A"),
        ("[models[0].name, 'x'] | quote", "'Small One' x"),
    ],
)
def test_expressions(names, expression, shown):
    assert as_text(evaluate(expression, names), expression) == shown


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("imgae.tag", "`imgae` is not known here; did you mean `image`?"),
        ("models[1].rpeo", r"`models\[1\]` has no key `rpeo`; did you mean `repo`\? \(.*yaml:11\)"),
        ("{'a': image.tga}", "did you mean `tag`"),
        ("models | map(attribute='nmae')", "did you mean `name`"),
        ("image.tag | qoute", "did you mean `quote`"),
        ("[image.tga]", "did you mean `tag`"),
        ("image.tga | link('https://example.org')", "did you mean `tag`"),
        ("image.colour", "if it is optional, use"),
        ("colour", "the names are image, models"),
        ("groups | unnest('x')", "no key `x` to unnest"),
        ("image.tag.upper", "is not text or a number"),
        ("image.tag +", "cannot evaluate"),
        ("1 / 0", "division by zero"),
        ("image.__class__", "unsafe"),
        ("models.append(1)", "unsafe"),
        ("models.clear()", "unsafe"),
        ("'192G' * 1024 ** 2", "too large"),
        ("1024 ** 2 * models", "too large"),
        ("192 ** 1024 ** 2", "too large"),
        ("image", "is a record"),
        ("models", "is a list"),
        ("none", "has no value"),
        ("image.tag | link('ftp://x')", "not an http"),
    ],
)
def test_errors(names, expression, message):
    with pytest.raises(DataError, match=message):
        as_text(evaluate(expression, names), expression)


@pytest.mark.parametrize(
    "text",
    [
        "${{ matrix.os }}",
        "{{.Id}}",
        "{{ json .Config }}",
        "{{range .Mounts}}{{.Source}}{{ end }}",
        '{{ index .Config.Labels "a" }}{{else}}{{- end -}}',
        "{{(index .A 0).B}} {{ . }} {{ $x }} {{/* note */}}",
        "${#a[@]} {% if x %} {# y #} {{}}",
        """{"a":{"b":1}}""",
    ],
)
def test_other_tools_braces_are_left_alone(text):
    assert find_placeholders(text) == []


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ('{"a":{"b":{{ x }}}}', "x"),
        ("{{{ x }}}", "x"),
        ('{{ x ~ " .csv}}" }}', 'x ~ " .csv}}"'),
        ("{{ a if b else c }}", "a if b else c"),
        ("{{ (a | first).b[0].c }}", "(a | first).b[0].c"),
        ("{{ template.name }}", "template.name"),
        ("{{ {'a': 1}[k]}}", "{'a': 1}[k]"),
    ],
)
def test_our_braces(text, expression):
    assert [each.expression for each in find_placeholders(text)] == [expression]


@given(st.text("{}$.'\" \\\nax"), st.text("{}$.'\" \\\nax"))
def test_a_placeholder_on_its_own_line_is_found_whatever_stands_around_it(before, after):
    text = f"{before}\n{{{{ a.b }}}}\n{after}"
    found = find_placeholders(text)
    assert (len(before) + 1, len(before) + 10, "a.b") in found
    assert all(text[start:end].strip("{} ") == expr.strip("{} ") for start, end, expr in found)


def fill(template, text, console=False):
    [place] = find_placeholders(template)
    value = evaluate(place.expression, {"v": text})
    check_value(value, value, place, template, console)
    return template[: place.start] + value + template[place.end :]


@pytest.mark.parametrize(
    ("template", "text"),
    [
        *(("echo {{ v }}", text) for text in ["a b", "a;b", "$x", "*", "~", "a\nb", "#", "`a`"]),
        ('echo "é {{ v }}"', "$x"),
        ('echo "$(echo {{ v }})"', "a;b"),
        ("echo '{{ v }}'", "it's"),
        ('echo "{{ v | quote }}"', "a b"),
        ("cat <<E\n{{ v }}\nE", "$x"),
        ("# {{ v }}", "a\nb"),
        ("# {{ v | quote }}", "a\nb"),
        ('echo "$(( {{ v }} ))"', "a;b"),
    ],
)
def test_a_value_that_the_shell_would_interpret_is_refused(template, text):
    with pytest.raises(DataError, match="quote"):
        fill(template, text)


def test_the_remedy_depends_on_the_quotes_around_the_value():
    assert fill("# {{ v | quote }}", "a b") == "# 'a b'"
    assert fill('echo "{{ v | quote }}"', "ab") == 'echo "ab"'
    with pytest.raises(DataError, match="quote` outside any quotes"):
        fill('echo "{{ v }}"', "$x")


def test_a_mapping_is_quoted_as_assignments():
    code = fill("export {{ v | quote }}; printenv A B", {"A": 1, "B": "$x; 'y'"})
    assert subprocess.check_output(["bash", "-c", code], text=True) == "1\n$x; 'y'\n"
    with pytest.raises(DataError, match="name of a shell variable"):
        fill("export {{ v | quote }}", {"A;B": 1})


def test_raw_values_and_expected_output_are_not_checked():
    assert fill("ls {{ v | raw }}", "-l *") == "ls -l *"
    assert fill("""echo '{{ "{{" | raw }} x }}'""", "") == "echo '{{ x }}'"
    assert fill("$ echo it\\'s\n{{ v }}", "a; b", console=True).endswith("a; b")
    with pytest.raises(DataError):
        fill("$ true\nit's\n$ echo \\\n> {{ v }}", "a; b", console=True)


@given(
    st.sampled_from(["{{ v }}", "{{ v | quote }}", '"{{ v }}"', "'{{ v }}'"]),
    st.text("a é$`\\'\"!;&|<>()*?[]{}~#=\n\t", max_size=3),
)
def test_an_accepted_value_reaches_the_command_unchanged(tmp_path_factory, word, text):
    try:
        code = fill(f"printf %s {word}", text)
    except DataError:
        assert "quote" not in word
    else:
        folder = tmp_path_factory.getbasetemp()
        assert subprocess.check_output(["bash", "-c", code], cwd=folder).decode() == text
