import os
from dataclasses import replace

import pytest

from sphinxext.execdocs.plan import Image, InputError, Metrics, Needs
from sphinxext.execdocs.plan.figures import FigureName
from sphinxext.execdocs.plan.findings import refuse_unknown
from sphinxext.execdocs.plan.tabs import tab_name
from sphinxext.execdocs.plan.text import (
    MAX_FILE_BYTES,
    decode,
    encoding_of,
    read_text,
    replace_file,
)
from sphinxext.execdocs.plan.wording import duration, phrases
from tests.scenarios import scenario, step


def test_needs_are_read_and_joined():
    needs = Needs.parse("gpus=2, vram=1.5G, env=B, root") | Needs.parse("arch=gfx942,env=A,port=80")
    assert needs == Needs(2, "gfx942", 3 * 2**29, ("A", "B"), (), (80,), root=True)
    assert (
        Needs.parse("reboot, live") == Needs.parse("live, reboot") == Needs(reboot=True, live=True)
    )


def test_a_scenario_needs_only_what_its_required_steps_do():
    steps = step("a", requires="root"), step("b", requires="gpus=8"), step("c", requires="port=80")
    whole = scenario(steps[0], replace(steps[1], optional=True), replace(steps[2], skip="No."))
    assert whole.needs == Needs(root=True)


def test_wording():
    assert phrases(Needs.parse("arch=gfx942, vram=1.5G")) == ["1 gfx942 GPU with 1.5 GiB"]
    assert phrases(Needs.parse("gpus=2, env=A, root, live")) == ["root", "2 GPUs", "A set"]
    assert list(map(duration, (0, 0.54, 3920.4))) == ["0s", "0.54s", "1h5m20s"]
    assert list(map(tab_name, ("Ubuntu 22.04", "++"))) == ["ubuntu-22-04", "tab"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("total_rate", True),
        ("Total Rate (tok/s) [TP=8]", True),
        ("* rate [tp=*]", True),
        ("total rate [tp=4]", False),
        ("total rate [size=*]", False),
        ("rate [tp=8]", False),
    ],
)
def test_which_typed_names_cover_a_figure(typed, expected):
    figure = FigureName.parse("Total rate (tok/s) [tp=8; len=1]")
    assert FigureName.parse(typed).covers(figure) is expected


def test_only_an_unknown_id_is_refused():
    with pytest.raises(InputError, match=r"^[^\n]*`gudie`; did you mean `guide`\?$"):
        refuse_unknown(["guide", "gudie"], ["guide"], "docs")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gpu=1", "did you mean `gpus`"),
        ("memory=1", "the needs are gpus, arch"),
        ("gpus=many", "write it like `gpus=8`"),
        ("port=65536", "port=8000"),
        ("root=yes", "`root`"),
        ("arch=gfx942, arch=gfx950", "no GPU is both"),
    ],
)
def test_bad_needs(text, message):
    with pytest.raises(ValueError, match=message):
        Needs.parse(text)


def test_the_fingerprint_is_stable_because_stored_records_are_matched_by_it():
    assert (
        scenario(step("echo hi", requires="gpus=1")).fingerprint
        == "1:0cc057e96f1bbbce9957ac5bdeb7b7bf"
    )


@pytest.mark.parametrize(
    ("change", "matters"),
    [
        ({"code": "run app:1 --fast"}, True),
        ({"exit": 1}, True),
        ({"creates": "a"}, True),
        ({"needs": Needs(gpus=1)}, True),
        ({"metrics": Metrics("a", references=(("x", 1.0),))}, True),
        ({"timeout": 1, "retries": 3, "source": "/other", "hidden": True, "ignore": ("a",)}, False),
    ],
)
def test_what_changes_a_fingerprint(change, matters):
    base = step("run app:1")
    assert (scenario(base).fingerprint != scenario(replace(base, **change)).fingerprint) is matters


def test_only_the_digest_of_a_named_image_counts():
    def fingerprint(tag, digest):
        images = (Image(tag, digest, "/data", 1),)
        return replace(scenario("run app:1.2"), catalog_images=images).fingerprint

    assert fingerprint("app:1.2", "a") != fingerprint("app:1.2", "b")
    assert fingerprint("app:1", "a") == fingerprint("app:1", "b")
    assert fingerprint("app:1.", "a") == fingerprint("app:1.", "b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_text_with_a_byte_order_mark(encoding):
    data = "\ufeffa é\r\nb".encode(encoding)
    assert decode(data, "f") == "a é\nb"
    assert encoding_of(data) == encoding


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252", "shift_jis"])
@pytest.mark.parametrize("text", ["a §", "a °\nb"])
def test_any_other_encoding_is_refused(encoding, text):
    with pytest.raises(InputError, match=r"f:1: encoding: .* save it as UTF-8"):
        decode(text.encode(encoding), "f")


def test_unreadable_text_names_its_cause(tmp_path):
    with pytest.raises(InputError, match=r"f:2: encoding: byte 0xe9"):
        decode("a\né".encode("latin-1"), "f")
    (tmp_path / "f").write_bytes(b"a" * (MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="too-large"):
        read_text(tmp_path / "f")


def test_a_replaced_file_keeps_its_mode_and_a_failure_leaves_no_draft(tmp_path):
    file = tmp_path / "a"
    file.touch(0o750)
    mode = file.stat().st_mode
    replace_file(file, b"new")
    with pytest.raises(TypeError):
        replace_file(file, "not bytes")
    assert (file.read_bytes(), file.stat().st_mode, [*tmp_path.iterdir()]) == (b"new", mode, [file])


def test_a_file_is_replaced_only_once_its_draft_is_on_the_disk(tmp_path, monkeypatch):
    file, synced = tmp_path / "a", []
    file.write_text("old")
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((os.fstat(fd).st_size, file.read_text()))
    )
    replace_file(file, b"newer")
    assert synced == [(5, "old")]
