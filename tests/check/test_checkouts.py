"""Finding the checkout of a repository that a page clones."""

import subprocess

import pytest

from sphinxext.execdocs.syntax.checkouts import find_checkouts, ignored_in, repository_key


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/acme/engine",
        "https://user:secret@www.example.org/Acme/Engine.git/",
        "git@example.org:acme/engine.git",
        "ssh://git@example.org:2222/acme/engine.git",
        "git+https://example.org/acme/engine",
    ],
)
def test_every_form_of_an_address_has_one_key(url):
    assert repository_key(url) == "example.org/acme/engine"


def test_the_checkout_of_the_pages_counts_under_each_remote_even_in_a_linked_worktree(tmp_path):
    git(tmp_path, "init", "main")
    git(tmp_path / "main", "remote", "add", "origin", "git@example.org:me/engine.git")
    git(tmp_path / "main", "remote", "add", "upstream", "https://example.org/acme/engine")
    git(tmp_path / "main", "commit", "--allow-empty", "-m", "Start")
    git(tmp_path / "main", "worktree", "add", "../linked")
    for home in (tmp_path / "main", tmp_path / "linked"):
        assert find_checkouts(home / "docs") == {
            "example.org/me/engine": home,
            "example.org/acme/engine": home,
        }
    given = [("https://example.org/acme/engine.git", tmp_path)]
    assert find_checkouts(tmp_path / "main", given)["example.org/acme/engine"] == tmp_path


def test_what_git_ignores_is_never_guessed(tmp_path, monkeypatch):
    (tmp_path / ".git").write_text("broken")
    with pytest.raises(OSError, match="git cannot read this checkout"):
        ignored_in(tmp_path)
    (tmp_path / ".git").unlink()
    git(tmp_path, "init")
    for name in (".gitignore", ".env", "kept"):
        (tmp_path / name).write_text(".env\n")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "a hook's"))
    assert ignored_in(tmp_path) == {tmp_path / ".env"}
