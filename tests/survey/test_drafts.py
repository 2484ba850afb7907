from sphinxext.execdocs.rehearsal import Gap
from sphinxext.execdocs.rehearsal.catalog import read_standins
from sphinxext.execdocs.survey.drafts import write_drafts


def test_drafts_that_cannot_stand_together_are_left_out(tmp_path):
    gaps = [Gap("repository", f"https://example.org/a/b{end}") for end in ("", ".git")]
    gaps += [Gap("host-file", path) for path in ("/etc/acme", "/etc/acme/a.conf", "/etc/../b")]
    written = write_drafts(gaps, tmp_path, [])
    assert sorted(written) == sorted(tmp_path.iterdir())
    host, repository = read_standins(tmp_path)
    assert (list(host["files"]), repository["at"]) == (["/etc/acme/a.conf"], "example.org/a/b")
