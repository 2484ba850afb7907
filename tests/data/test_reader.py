import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.data import (
    DataError,
    as_text,
    load_catalog,
    matching_files,
    read_data,
    reader,
)
from sphinxext.execdocs.plan import InputError
from tests.reading import MODELS


@pytest.fixture
def save(tmp_path):
    def write(content, name="data.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def faults(path, schema=None):
    try:
        findings = load_catalog(path, schema).findings
    except InputError as error:
        findings = error.findings
    return sorted((finding.line, finding.rule) for finding in findings)


@pytest.mark.parametrize(
    "typed",
    ["6.10", "1.0", "no", "yes", "1e3", "010", "0x1F", "1_000", "12:30", "2024-01-02", "+5"],
)
def test_a_value_is_shown_as_typed(save, typed):
    assert as_text(read_data(save(f"a: {typed}")).value["a"], "a") == typed


@pytest.mark.parametrize("name", ["data.yaml", "data.json"])
def test_numbers_compare_and_compute(save, name):
    data = read_data(save('{"a": 6.10, "b": 8, "c": "8"}', name)).value
    assert (str(data["a"]), data["a"] < 6.2, data["b"] * 2) == ("6.10", True, 16)
    assert data["a"] == "6.10"
    assert data["a"] != "6.1"
    assert data["c"] != 9
    assert data["c"] == 8 == data["b"] == data["c"] == "8"
    with pytest.raises(DataError, match="remove its quotes"):
        data["c"] * 2


def test_what_is_a_number(save):
    data = read_data(save("['1.5', 1e3, !!str 8, !!float 1e3, !!int many]")).value
    assert data == [1.5, "1e3", "8", 1000, "many"]
    assert [isinstance(value, str) for value in data] == [True, True, True, False, True]


def test_a_bare_no_is_text_that_fails_a_condition(save):
    data = read_data(save('[no, Off, "no", yes, false]')).value
    assert [bool(value) for value in data] == [False, False, True, True, False]
    assert data[0] == "no"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_usual_encoding_and_line_ending(save, encoding, newline):
    text = MODELS.replace("Small One", "Petit modèle")
    data = read_data(
        save(("\ufeff" + text).replace("\n", newline).encode(encoding), "a b.yaml")
    ).value
    assert data == read_data(save(text)).value
    assert (data["models"][0]["name"], data["models"][0]["name"].line) == ("Petit modèle", 7)


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
@pytest.mark.parametrize(
    "text",
    ["image:\n  tag:_a/b", "image:\n  tag_: a/b", "a:\n  - id:_b", "a:\n  -_b", "a:\n_ b: 1"],
)
def test_a_space_from_a_web_page_is_named(save, text, space):
    with pytest.raises(InputError, match=rf":2: syntax: .* \(U\+{ord(space):04X}\)"):
        read_data(save(text.replace("_", space)))


def test_such_a_space_may_stand_in_text(save):
    text = "a: Note:\xa0one\nb: [192\xa0GB, 'c:\xa0d']"
    assert read_data(save(text)).value == {"a": "Note:\xa0one", "b": ["192\xa0GB", "c:\xa0d"]}


def test_anchors_and_merge_keys(save):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n"
    data, findings = read_data(save(text))
    assert (data["c"], findings) == ({"x": 3, "y": 1, "z": 2}, ())


def test_json_as_programs_write_it(save):
    text = '{\n\t"a"\n\t:"\\ud83d\\ude00\\/",\n\t"b": 1E3,\n\t"<<": [null, true]\n}'
    data = read_data(save(text, "data.json")).value
    assert data == {"a": "😀/", "b": 1000, "<<": [None, True]}
    assert (str(data["b"]), data["b"].line) == ("1E3", 4)


PRINTABLE = st.text(st.characters(exclude_categories=["Cc", "Cs"]))


@given(
    st.dictionaries(
        PRINTABLE,
        st.recursive(
            st.none() | st.booleans() | st.integers() | PRINTABLE | st.floats(-1e300, 1e300),
            lambda inner: st.lists(inner) | st.dictionaries(PRINTABLE, inner),
            max_leaves=8,
        ),
        max_size=4,
    )
)
def test_any_json_reads_as_python_reads_it(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(data, indent=1))
    assert read_data(path).value == data


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("a: 1\nb: 2\na: 3", "d.yaml", (3, "duplicate-key")),
        ('{"a": 1,\n"a": 2}', "d.json", (2, "duplicate-key")),
        ('{"a": 1,\n}', "d.json", (2, "syntax")),
        ('a: 1\nb: "open\nc: 2\n', "d.yaml", (2, "syntax")),
        ("a:\n\tb: 1", "d.yaml", (2, "syntax")),
        ("a: 1\nb: c: d", "d.yaml", (2, "syntax")),
        ("a: 1\nb: {{ a }}", "d.yaml", (2, "syntax")),
        ("a: 1\n---\nb: 2", "d.yaml", (3, "syntax")),
        ("a: &a [*a]", "d.yaml", (1, "syntax")),
        ("a: 1\nb: \x07", "d.yaml", (2, "syntax")),
        ('a: "\\0"', "d.yaml", (1, "syntax")),
        ("a: !!python/tuple [1]", "d.yaml", (1, "syntax")),
        ("<<: 1", "d.yaml", (1, "syntax")),
        ("# nothing\n", "d.yaml", (1, "bad-data")),
        ("a: 1\nb: é".encode("latin-1"), "d.yaml", (2, "encoding")),
        pytest.param("[" * 100_000, "d.yaml", (1, "too-large"), id="deep-yaml"),
        pytest.param("[" * 100_000, "d.json", (1, "too-large"), id="deep-json"),
        pytest.param(BOMB, "d.yaml", (18, "too-large"), id="alias-growth"),
        pytest.param(CHAIN, "d.yaml", (reader.MAX_DEPTH - 1, "too-large"), id="alias-depth"),
        ("models: {id: a}", "d.yaml", (1, "bad-data")),
        ("models:\n- a", "d.yaml", (2, "bad-data")),
        ("image:\n  tag:\n", "d.yaml", (2, "bad-data")),
        ("image:\n  tag: a\n  digest: abc", "d.yaml", (3, "bad-data")),
    ],
)
def test_a_bad_file_is_reported_at_its_line(save, text, name, expected):
    assert faults(save(text, name)) == [expected]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("```yaml\na: 1\n```", "d.yaml", ":1: syntax: .* starts with a symbol"),
        ("a:\n  b:\xa0c\n  d: e", "d.yaml", ":2: syntax: a no-break space"),
        ("a: 1\nb:\xa0c\nd: 2", "d.yaml", ":2: syntax: a no-break space"),
        ("- a: 1\n-\xa0b: 2\n- c", "d.yaml", ":2: syntax: a no-break space"),
        ('{\n\xa0"a": 1}', "d.json", ":2: syntax: a no-break space"),
        ('{"a": 1,}', "d.json", "no comma after the last item"),
        ("// note\n{}", "d.json", "no comments"),
        ("", "d.json", "holds no data"),
    ],
)
def test_a_message_names_the_cause(save, text, name, message):
    with pytest.raises(InputError, match=message):
        read_data(save(text, name))


def test_an_accent_is_the_same_however_it_is_stored(save):
    assert read_data(save("[e\u0301, \xe9]")).value == ["\xe9", "\xe9"]


def test_every_slip_in_the_models_is_reported_at_once(save):
    text = MODELS.replace("id: other", "id: small").replace("acme/Large-70B", "other/Mid")
    text = text.replace("name: Large", "nmae: Large") + "    gpus: 4\n"
    assert faults(save(text)) == [
        (11, "duplicate-id"),
        (16, "missing-key"),
        (18, "duplicate-repo"),
        (21, "duplicate-key"),
    ]


def test_images_and_repositories_are_found_at_any_depth(save):
    text = MODELS + "old:\n- {tag: 'acme/app:1.1', digest: 'sha256:bb'}\ngroups:\n- {tag: llama}\n"
    text += "images: [{name: a, repo: not/a-model}]\nmore: {models: [{id: a}]}\n"
    catalog = load_catalog(save(text))
    assert [(image.tag, image.line) for image in catalog.images] == [
        ("acme/app:1.2", 2),
        ("acme/app:1.1", 22),
    ]
    assert [repository.line for repository in catalog.repositories] == [8, 13, 18]


def test_a_schema_names_the_data_files_line(save):
    schema = "properties: {models: {items: {properties: {gpus: {type: integer, maximum: 4}}}}}"
    assert faults(save(MODELS), save(schema, "schema.yaml")) == [(20, "schema")]


def test_a_schemas_message_does_not_repeat_the_record(save):
    [finding] = load_catalog(save("a: 1"), save("type: array", "schema.yaml")).findings
    assert finding.message == "$: this is not of type 'array'"


def test_each_unknown_key_is_blamed_at_its_own_line(save):
    schema = "{additionalProperties: false, properties: {env: {}}, patternProperties: {^x-: {}}}"
    found = load_catalog(
        save("x-a: 1\nevn: 1\nother: 1\nenv: 1"), save(schema, "schema.yaml")
    ).findings
    assert [(finding.line, finding.message) for finding in found] == [
        (2, "$: `evn` is not a key here; did you mean `env`?"),
        (3, "$: `other` is not a key here; the keys are env"),
    ]


@pytest.mark.parametrize(
    ("schema", "line"),
    [
        ("\ntype: 5", 2),
        ("$ref: other.json", 0),
        ("{$ref: '#/required', required: [models]}", 0),
        ("$schema: 'http://['", 0),
    ],
)
def test_a_bad_schema(save, schema, line):
    assert faults(save(MODELS), save(schema, "schema.yaml")) == [(line, "bad-schema")]


def test_globs_sort_by_version(save, tmp_path):
    for name in ("0.10.0", "0.9.1", "0.9", ".#0.9"):
        save("a: 1", f"{name}.yaml")
    (tmp_path / "folder.yaml").mkdir()
    assert [path.stem for path in matching_files(tmp_path, "*.yaml")] == ["0.9", "0.9.1", "0.10.0"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("image:\n  tag: a\n  components: [b]", (3, "bad-data")),
        ("models:\n- {id: a b, name: A, repo: a}", (2, "bad-data")),
        ("models:\n- {id: [a], name: A, repo: a}", (2, "bad-data")),
    ],
)
def test_a_key_of_the_wrong_form(save, text, expected):
    assert faults(save(text)) == [expected]
