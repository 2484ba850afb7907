from sphinxext.execdocs.rehearsal import UncheckedItem
from sphinxext.execdocs.rehearsal.catalog import read_standins
from sphinxext.execdocs.survey.drafts import write_drafts


def test_drafts_that_cannot_stand_together_are_left_out(tmp_path):
    items = [UncheckedItem("repository", f"https://example.org/a/b{end}") for end in ("", ".git")]
    items += [
        UncheckedItem("host-file", path) for path in ("/etc/acme", "/etc/acme/a.conf", "/etc/../b")
    ]
    written = write_drafts(items, tmp_path, [])
    assert sorted(written) == sorted(tmp_path.iterdir())
    host, repository = read_standins(tmp_path)
    assert (list(host["files"]), repository["at"]) == (["/etc/acme/a.conf"], "example.org/a/b")


def test_only_programs_and_lasting_files_are_drafted(project):
    blocks = [
        "acme --fast",
        "python3 -m absent --dtype\nfloat16 -tp 2",
        "options amdgpu noretry=0",
        "cat /proc/246/maps",
    ]
    project.write("a.md", "".join(f"```sh\n{each}\n```\n" for each in blocks))
    project.write("b.md", "```console\n$ kiln fire\n```")
    project.execdocs("survey", "--no-conf", "docs", "--draft", "drafts")
    assert {path.name for path in (project.folder / "drafts").iterdir()} == {
        "acme.yaml",
        "kiln.yaml",
    }
