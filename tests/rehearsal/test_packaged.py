import pytest

STANDINS = """
repository: https://example.org/Acme/bench.git
source: made up
revisions:
  main: {new/only.txt: , README.md: new}
  6e757ae:
    README.md: old
    requirements.txt:
    reports/:
    run.py: {arguments: {word: text}, does: {prints: "ran ${word}"}}
---
download: [https://example.org/*/a.part1, https://example.org/*/a.part2]
source: made up
files:
  bin/server: {does: {prints: unpacked}}
---
download: https://example.org/key.asc
source: made up
text: "a key\\n"
"""
CLONE = "git clone -q --recursive https://example.org/acme/bench; "


def test_a_clone_follows_its_revision(theatre):
    code = CLONE + "ls bench; git -C bench checkout 6e757ae7a2; ls bench; cat bench/README.md"
    assert theatre.output(code) == [
        *("README.md", "new"),
        *("README.md", "reports", "requirements.txt", "run.py", "old"),
    ]


def test_a_program_in_a_repository_runs_however_it_is_started(theatre):
    code = "git clone -b 6e757ae git@example.org:acme/bench.git b; cd b; "
    code += "./run.py 1; bash run.py 2; sh run.py 3; python3 run.py '4 5'"
    assert theatre.output(code) == ["ran 1", "ran 2", "ran 3", "ran 4 5"]


def test_fetching_one_commit(bare):
    code = """
    git init -q; git remote add origin https://example.org/acme/bench
    git fetch --depth 1 origin 6e757ae; git checkout FETCH_HEAD; cat README.md
    echo; git checkout -q 6e757ae7a2; git rev-parse --short HEAD
    """
    assert bare.output(code) == ["old", "6e757ae"]


def test_other_ways_to_clone(bare):
    code = """
    git clone -q --bare https://example.org/acme/bench; ls -d bench*
    git clone -qb next https://example.org/a/b; git -C b branch --show-current
    """
    assert bare.output(code) == ["bench.git", "next"]


def test_a_repository_of_tags_alone_has_a_default_branch(theatre_in):
    standins = "repository: https://example.org/a\nsource: x\nrevisions: {v2.0: {b: }, v1.0: {a: }}"
    code = "git clone -q https://example.org/a; cd a; ls; git checkout -q tags/v1.0; ls"
    assert theatre_in("bare", standins).output(code) == ["b", "a"]


def test_curl_shows_the_status_line_when_asked(bare):
    url = "https://example.org/key.asc"
    assert bare.output(f"curl -I {url}") == ["HTTP/1.1 200", ""]
    assert bare.output(f"curl -i {url}; curl --include {url}") == ["HTTP/1.1 200", "", "a key"] * 2


def test_uv_runs_scripts_modules_and_tools(bare):
    code = "echo 'print(1)' >a.py; uv run a.py; uv run -m a; uvx echo@2 2"
    assert bare.output(code) == ["1", "1", "2"]


def test_with_no_sandbox_a_stand_in_writes_to_the_host_only_as_root(bare):
    fetch = "curl -so /etc/docker/key https://example.org/key.asc"
    assert "Permission denied" in bare.error(f"E=/et; {fetch.replace('/etc', '${E}c')}")
    assert bare.output(f"sudo {fetch}; cat /etc/docker/key") == ["a key"]


def test_an_undescribed_repository_is_empty_and_says_so(bare):
    result = bare.run("git clone https://example.org/a/b.git; cd b; git checkout v1; ls")
    assert (result.returncode, result.stdout) == (0, "")
    assert "cloned as an empty folder" in result.stderr


def test_parts_of_an_archive_join_only_in_order(theatre):
    fetch = "curl -fsSLO https://example.org/v1/a.part1; wget -q https://example.org/v1/a.part2; "
    assert theatre.output(fetch + "cat a.part1 a.part2 | tar xz; bin/server") == ["unpacked"]
    assert "gzip" in theatre.error(fetch + "cat a.part2 a.part1 | tar xz")


def test_pip_is_the_stand_in_however_it_is_reached(theatre):
    code = """
    python3 -I -m pip --version
    python3 -c 'import subprocess, sys; subprocess.run([sys.executable, "-mpip", "-V"])'
    python3 -m venv env; . env/bin/activate
    pip3 --version; python -m pip --version
    python -c 'import sys, yaml, sphinxext.execdocs; print(sys.prefix)'
    """
    *versions, prefix = theatre.output(code)
    assert [line.endswith("a stand-in") for line in versions] == [True] * 4
    assert prefix == str(theatre.work / "env")


def test_what_the_real_tools_accept(bare):
    code = """
    pip install -U 'a[b,c]>=1.0,<2' torch==2.1.0+rocm6.2 git+https://example.org/a.git@v1
    touch pyproject.toml; pip -q install --no-cache-dir -e '.[dev]'
    sudo apt-get -qq update; sudo DEBIAN_FRONTEND=noninteractive apt install -y g++ a1=1.2-3
    apt list --installed; apt-get source cmake; pip index versions alpha
    printf '[dependency-groups]\\ndev = []\\n' >pyproject.toml; pip install --group dev
    printf '# note\\n-i https://a.org\\na>=1 ; os_name=="posix" \\\\\\n --hash=sha256:0\\n' >r.txt
    pip install -r r.txt
    for tool in curl wget apt-get; do $tool --version | grep -q '[0-9]'; done
    touch Dockerfile; docker build -t acme/app:1 .; podman pull example.org:5000/a/b:1
    wget -qO- https://example.org/key.asc
    """
    assert bare.output(code) == ["a key"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (CLONE + "cd bench; git checkout 1234567", "has these revisions: main, 6e757ae"),
        (CLONE + CLONE, "already exists"),
        ("git checkout main", "not a git repository"),
        ("git clone example.org/a", "does not exist"),
        ("git clone --deep https://example.org/a", "unknown option"),
        ("pip install", "at least one requirement"),
        ("pip install -r requirements.txt", "No such file"),
        ("pip install alpha, beta", "Invalid requirement: 'alpha,'"),
        ("pip install alpha=1.0", "Invalid requirement"),
        ("pip install -e alpha", "pyproject.toml"),
        ("pip uninstall -y", "at least one requirement"),
        ("pip install 'x; bad marker'", "Invalid requirement"),
        ("echo a=1 >b; echo '-r b' >a; pip install -r a", "Invalid requirement: 'a=1'"),
        ("echo [project] >pyproject.toml; pip install --group dev", "dependency group 'dev'"),
        ("pip install .", "pyproject.toml"),
        ("pip install a-1-py3-none-any.whl", "No such file"),
        ("apt-get install cmake", "needs root"),
        ("sudo apt-get install ./a.deb", "No such file"),
        ("sudo apt-get install alpha, beta", "invalid value"),
        ("sudo apt-get show cmake", "a subcommand is required"),
        ("sudo cd /", "cd"),
        ("curl -O https://example.org/other", "add a `download` stand-in"),
        ("curl -o a/b https://example.org/key.asc", "cannot write"),
        ("docker build .", "Dockerfile: no such file"),
        ("docker pull acme/App:1", "invalid reference format"),
        ("docker pull", "image is required"),
    ],
)
def test_what_they_refuse(sandboxed, code, message):
    assert message in sandboxed.error(code)


def test_sudo_drops_the_caller_s_variables(theatre):
    code = "export A=1; sudo sh -c 'echo ${A-none} $USER'; sudo -E printenv A; sudo B=2 printenv B"
    assert theatre.output(code) == ["none root", "1", "2"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("pip install requirements.txt", "put -r before it"),
        ("curl -F f=@absent https://example.org/key.asc", "cannot read 'absent'"),
        ("sudo modprobe -r", "missing parameters"),
        ("wget -q", "missing URL"),
        ("curl -s", "no URL specified"),
        ("curl ftp://example.org/a", "not a URL that can be fetched"),
        ("echo '{a' | curl --json @- https://example.org/key.asc", "refuse this request's body"),
        ("conda create -y", "-n/--name -p/--prefix is required"),
        ("echo 'name: a' >environment.yml; conda env create; conda activate b", "environment: b"),
        ("uv run", "a command to run is required"),
        ("sudo -E", "a command is required"),
        ("sudo -e /etc/hosts", "typed into an editor"),
        ("sysctl --system", "needs root"),
        ("env -u EXECDOCS_STAGE curl a", "cannot run once $EXECDOCS_STAGE is unset"),
        ("hf download a/b ../c", "not in the repository"),
        ("hf download a/b --local-dir a --cache-dir b", "Cannot use both"),
        ("echo https://example.org/absent | wget -i -", "cannot reach"),
        ("sudo sysctl -p absent.conf", "cannot open"),
        ("sudo sysctl -w kernel.numa_balancing", "name=value"),
        ("conda create -n a; conda env remove -n a; conda activate a", "Could not find"),
        ("git clone https://example.org/a/b; git -C b apply ../absent.patch", "open patch"),
        ("git clone https://example.org/a/b; git -C b fetch upstream", "does not appear"),
    ],
)
def test_what_is_named_must_be_there(sandboxed, code, message):
    assert message in sandboxed.error(code)


def test_asking_needs_neither_root_nor_a_program(bare):
    assert bare.output("apt-get install --print-uris cmake; mpirun --version") == []


@pytest.mark.parametrize(
    "code",
    [
        "git worktree add {}/new",
        "git format-patch --root -o{}/new",
        "git push file://{} HEAD:refs/heads/new",
        "git clone -q {} copy; git -C copy push origin HEAD:refs/heads/new",
        "ln -s {} link; git -C link tag new",
        "GIT_DIR={}/.git git tag new",
        "echo key | sudo gpg --dearmor -o {}/new || true",
    ],
)
def test_a_repository_of_the_machine_is_left_alone(sandboxed, code):
    start = "git init -q; git commit -q --allow-empty -m /start; git switch -qC work; "
    sandboxed.output(start)
    checkout = sandboxed.work
    sandboxed.run(start + code.format(checkout))
    assert not list(checkout.rglob("new"))


def test_conda_s_shell_hooks_can_be_sourced(theatre):
    code = """
    source "$(conda info --base)/etc/profile.d/conda.sh"; eval "$(conda shell.bash hook)"
    conda create -y -n kiln; source "$(conda info --base)/bin/activate" kiln
    """
    assert theatre.output(code) == []
    assert "Could not find" in theatre.error('source "$(conda info --base)/bin/activate" kiln')


def test_the_usual_options_of_a_build_leave_nothing_unchecked(bare):
    bare.output("touch CMakeLists.txt; cmake -B b; cmake --build b -j 8 --config Release -t all")
    assert not bare.staged.unchecked_items()


def test_a_submodule_that_is_added_has_its_files(theatre):
    code = "git init -q; git submodule -q add https://example.org/acme/bench b; cat b/README.md"
    assert theatre.output(code) == ["new"]
