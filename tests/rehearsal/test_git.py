"""The real git runs, on local copies of the repositories that a page clones."""

import subprocess

import pytest

URL = "https://example.org/acme/engine"
CLONE = f"git clone -q {URL}.git; cd engine; "
HISTORY = """
git init -q -b main .; git remote add origin git@example.org:acme/engine.git
git config user.name a; git config user.email a@example.org; git config acme.token secret
mkdir docs; echo 1 >docs/version; echo ignored >.gitignore; touch ignored
git add .; git commit -qm one; git tag -m v1 v1.0
echo 2 >docs/version; git commit -qam two; git update-ref refs/remotes/origin/next HEAD
touch new.sh; git worktree add -q ../linked; git clone -q --depth 1 "file://$PWD" ../shallow
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkouts") / "engine"
    folder.mkdir()
    subprocess.run(["bash", "-ec", HISTORY], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module", params=["sandboxed", "bare"])
def theatre(request, theatre_in, checkout):
    return theatre_in(request.param, pages=checkout / "docs")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_checkout_that_holds_the_pages_is_cloned_and_never_written(theatre, checkout):
    before = snapshot(checkout)
    code = """
    ls; git checkout -q v1.0; cat docs/version; git describe; git switch -q next; git pull -q
    echo 3 >docs/version; git status --porcelain; git diff --name-only; git commit -qam three
    git push -q origin next; git log -1 --format=%s origin/next; git branch --show-current
    git remote -v | head -1; git submodule update --init --force; git lfs pull; git gc -q
    """
    assert theatre.output(CLONE + code) == [
        *("docs", "new.sh", "1", "v1.0", " M docs/version", "docs/version", "three", "next"),
        f"origin\t{URL}.git (fetch)",
    ]
    assert theatre.staged.unchecked() == []
    assert snapshot(checkout) == before


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (CLONE + "git checkout v9", "did not match"),
        (f"git clone -b v9 {URL}", "v9 not found"),
        (f"git clone --depth 0 {URL}", "not a positive number"),
        (f"git clone -q --depth 1 {URL}; git -C engine checkout v1.0", "did not match"),
        (CLONE + "git submodule update --recusive", "nearest: --recursive"),
        (CLONE + "git stauts", "not a git command"),
    ],
)
def test_what_git_refuses(theatre, code, message):
    assert message in theatre.error(code)


def test_a_local_repository(theatre):
    code = "git init -q a; cd a; touch f; git add f; git commit -qm x; git clone -q . ../b; ls ../b"
    assert theatre.output(code) == ["f"]


def test_a_container_clones_too_and_the_checkout_s_settings_are_hidden(theatre_in, checkout):
    code = f"""
    docker run -w /app acme/app sh -c 'git clone -q {URL} && cat engine/docs/version'
    grep -rls secret "$(dirname "$(command -v git)")/../checkouts" || echo hidden
    """
    assert theatre_in("sandboxed", pages=checkout).output(code) == ["2", "hidden"]


@pytest.mark.parametrize("name", ["linked", "shallow", "engine/docs"])
def test_other_kinds_of_checkout(theatre_in, checkout, name):
    theatre = theatre_in("sandboxed", checkouts=[(URL, checkout.parent / name)])
    assert theatre.output(CLONE + "cat $(find . -name version); git checkout -q v1.0") == ["2"]
    lacks_history = [item.kind for item in theatre.staged.unchecked_items()] == ["revision"]
    assert lacks_history == (name != "linked")


def test_the_older_way_to_clone_large_files(theatre):
    assert theatre.output(f"git lfs clone -q {URL}.git; cat engine/docs/version") == ["2"]
