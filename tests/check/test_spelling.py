import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.check.spelling.dictionary import Dictionary, find_word_list
from sphinxext.execdocs.check.spelling.prose import check_spelling
from sphinxext.execdocs.plan import InputError, Prose


@pytest.fixture(scope="module")
def dictionary(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / ".wordlist.txt"
    path.write_text("PyTorch\ntokenizer\nscikit-learn\n")
    return Dictionary(path)


def spell(text, dictionary):
    return check_spelling([Prose("/page.rst", 10, text)], dictionary)


@pytest.mark.parametrize(
    "text",
    [
        "The tokenizer's output, the tokenizers’ outputs and PyTorch’s; it doesn’t matter.",
        "A pre-built, multi-GPU, 8-way, MI300X-based and/or scikit-learn set-up",
        "It is on or in it, as we do",
        "NUMA, IOMMU, GPUs, RCCL's, vLLM, hipBLASLt, gfx942 and float16",
        "See https://exmaple.org/a, me@exmaple.org, /usr/lcoal, conf.py, .bashrc or --shm-sz.",
        "max_num_seqs, $HF_TOKN, acme/app:1, e.g. the 4th",
        "A naïve café, a cafe, a cafe\u0301, a hy\u00adphen, 模型 and λόγος",
        "He said that that was 1 1 and the theory—the other--not it...yet",
    ],
)
def test_right_text_passes(text, dictionary):
    assert spell(text, dictionary) == []


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Teh end", "Teh", "The"),
        ("tokenizerx", "tokenizerx", "tokenizer"),
        ("in th end", "th", "the"),
        ("(perfromance).", "perfromance", "performance"),
        ("the contianer's name", "contianer", "container"),
        ("high-througput runs", "througput", "throughput"),
        ("MI300X-specfic", "specfic", "specific"),
        ("input/ouput", "ouput", "output"),
        ("fast—relaible", "relaible", "reliable"),
        ("PyTroch", "PyTroch", "PyTorch"),
        ("IMPORTNAT", "IMPORTNAT", "important"),
        ("a tokenzier", "tokenzier", "tokenizer"),
    ],
)
def test_a_typo_is_named_with_its_mend(text, wrong, right, dictionary):
    [finding] = spell(f"One line\n{text}", dictionary)
    assert finding.line == 11
    assert finding.message == f"`{wrong}` is not a known word; did you mean `{right}`?"


def test_a_prefix_passes_only_before_a_hyphen(dictionary):
    assert [each.rule for each in spell("pre built, blargle-free", dictionary)] == ["spelling"] * 2


def test_a_word_doubled_across_lines(dictionary):
    assert [(f.line, f.rule) for f in spell("Pull the\nthe image", dictionary)] == [
        (11, "doubled-word")
    ]


def test_a_very_long_word_gets_no_suggestion(dictionary):
    [finding] = spell("ab" * 50_000, dictionary)
    assert finding.message.endswith("add it to .wordlist.txt")


WORDS = "# Names\n\n  Zorblat \nqu\u0308xly  # a tool\nfrobnitz"


@pytest.mark.parametrize(
    "saved",
    [
        WORDS.encode(),
        codecs.BOM_UTF8 + WORDS.partition("\n\n")[2].lstrip().encode(),
        WORDS.replace("\n", "\r\n").encode(),
        WORDS.replace("\n", "\r").encode(),
        WORDS.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + WORDS.encode("utf-16-be"),
    ],
    ids=["plain", "bom", "crlf", "cr", "utf-16", "utf-16-be"],
)
def test_word_lists_as_people_save_them(saved, tmp_path):
    (tmp_path / "my words").write_bytes(saved)
    [finding] = spell("zorblat Qüxly frobnitz blargle", Dictionary(tmp_path / "my words"))
    assert "`blargle`" in finding.message


def test_a_word_list_in_a_legacy_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "words").write_bytes("one\nqüxly\n".encode("latin-1"))
    with pytest.raises(InputError, match=r"words:2: encoding: .* save it as UTF-8"):
        Dictionary(tmp_path / "words")


def test_the_nearest_word_list_wins(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    for folder in (tmp_path, tmp_path / "a"):
        (folder / ".wordlist.txt").touch()
    assert find_word_list(tmp_path / "a/b/page.md") == tmp_path / "a/.wordlist.txt"
    assert find_word_list(tmp_path) == tmp_path / ".wordlist.txt"


@given(text=st.text())
def test_any_text_is_reported_within_its_lines(text, dictionary):
    assert all(10 <= f.line <= 10 + text.count("\n") for f in spell(text, dictionary))
