"""What a rehearsal passes over is named, and a survey carries on past it."""

import sys

import pytest

from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.rehearsal import UncheckedItem
from sphinxext.execdocs.rehearsal.draft import draft_for

UNKNOWNS = """
acme --fast
sudo acme-admin
docker run acme/app acme-inside
wget https://example.org/a[1].bin
git clone -q https://example.org/a/b
echo end
"""


@pytest.mark.parametrize("mode", ["sandboxed", "bare"])
def test_a_survey_carries_on_and_its_drafts_earn_no_plain_pass(theatre_in, mode):
    survey = theatre_in(mode, survey=True)
    assert survey.output(UNKNOWNS) == ["end"]
    items = survey.staged.unchecked_items()
    assert items == [
        *(UncheckedItem("tool", name) for name in ("acme", "acme-admin", "acme-inside")),
        UncheckedItem("download", "https://example.org/a[1].bin"),
        UncheckedItem("repository", "https://example.org/a/b"),
    ]
    items.append(UncheckedItem("host-file", "/etc/acme.conf"))
    drafts, code = (
        "---\n".join(draft_for(item, []) for item in items),
        UNKNOWNS + "cat /etc/acme.conf",
    )
    drafted = theatre_in(mode, drafts)
    assert drafted.output(code) == ["end"]
    assert sorted(drafted.staged.unchecked_items()) == sorted(
        UncheckedItem("draft", item.name) for item in items
    )
    reviewed = theatre_in(mode, drafts.replace("draft: true", ""))
    assert reviewed.output(code) == ["end"]
    assert reviewed.staged.unchecked() == []


def test_a_draft_comes_from_the_tool_s_own_help(theatre_in, tmp_path, monkeypatch):
    tool = tmp_path / "acme"
    tool.write_text(
        f"#!{sys.executable}\nimport argparse\np = argparse.ArgumentParser()\n"
        "p.add_argument('--level')\n"
        "p.add_subparsers().add_parser('bench', help='x')\np.parse_args()"
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    drafted = theatre_in("bare", draft_for(UncheckedItem("tool", "acme"), []))
    assert drafted.output("acme --level 2 bench --any thing") == []
    assert "nearest: bench" in drafted.error("acme bnech")


@pytest.mark.parametrize(
    "code",
    [
        "amdgpu-install --a-new-flag",
        "amd-smi static --a-new-flag",
        "docker create --name a b; docker inspect -f '{{range .Mounts}}x{{end}}' a",
    ],
)
def test_words_that_are_let_through_unread_are_named(bare, code):
    bare.output(code)
    assert {item.kind for item in bare.staged.unchecked_items()} == {"words"}


def test_where_sudo_gives_no_privilege_its_failure_is_left_unchecked(theatre_in):
    unnested = theatre_in("unnested")
    unnested.output("sudo touch here; sudo mkdir /opt/new")
    assert unnested.staged.unchecked_items() == [UncheckedItem("privilege", "sudo mkdir /opt/new")]
    assert "unknown" in unnested.error("sudo apt-get instal x")


EXTENDS = """
command: hf
extends: hf
source: made up
commands:
  download:
    options: {--turbo: switch}
    does: {needs: env=HF_TOKEN, if: repo_id=gated/*}
"""


def test_a_site_adds_to_a_packaged_stand_in(theatre_in):
    theatre = theatre_in("bare", EXTENDS)
    assert theatre.output("hf download --turbo a/b --local-dir m >log; ls m/config.json")
    assert "HF_TOKEN is not set" in theatre.error("hf download gated/b")
    assert "nearest: --include" in theatre.error("hf download a/b --inclde x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: dokcer", "did you mean `docker`?"),
        ("extends: zypper\ncommands: {in: }", "`in` is an alias; describe `install`"),
    ],
)
def test_a_wrong_extension_is_refused(theatre_in, text, message):
    with pytest.raises(InputError) as error:
        theatre_in("bare", f"command: a\nsource: x\n{text}")
    assert message in str(error.value)


def test_options_for_an_unknown_entry_point_ask_for_an_image_stand_in(bare, theatre_in):
    code = "docker run --rm acme/unheard-of:1 --model m"
    assert "add an `image` stand-in" in bare.error(code)
    survey = theatre_in("bare", survey=True)
    survey.output(code)
    assert survey.staged.unchecked_items() == [("image", "acme/unheard-of:1")]
    assert "belongs before" in survey.error("docker run acme/unheard-of:1 --entrypoint echo")
