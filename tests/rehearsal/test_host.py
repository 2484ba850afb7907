"""The packaged stand-ins for a host's tools and files, and the shells that they open."""

import pytest

STANDINS = """
host: A host of the site's own
source: made up
files:
  /etc/os-release: "ID=acme\\n"
  /etc/docker: "a file, where the packaged host has a folder\\n"
"""


def test_a_site_s_host_files_replace_the_packaged_ones(theatre):
    code = ". /etc/os-release; echo $ID; test -f /etc/docker; grep -c GRUB /etc/default/grub"
    assert theatre.output(code) == ["acme", "2"]


def test_an_installation_as_guides_write_it(sandboxed):
    code = """
    wget https://repo.radeon.com/rocm/rocm.gpg.key -O - | gpg --dearmor |
        sudo tee /etc/apt/keyrings/rocm.gpg >/dev/null
    echo "deb https://example.org $(lsb_release -cs) main" | sudo tee /etc/apt/sources.list.d/a.list
    sudo apt update; sudo apt install -y "linux-headers-$(uname -r)" rocm
    sudo dnf -y install --enablerepo=crb https://example.org/a.rpm; sudo yum clean all
    sudo zypper --no-gpg-checks in -t pattern devel_basis; rpm -qa; dpkg -l
    sudo amdgpu-install --usecase=rocm,hip --no-dkms; sudo usermod -aG render,video "$LOGNAME"
    sudo systemctl enable --now docker; sudo modprobe amdgpu; sudo update-grub
    sudo sysctl -w kernel.numa_balancing=0; cat /proc/sys/kernel/numa_balancing
    /opt/rocm/bin/rocminfo | grep -c 'Marketing Name'; sudo amd-smi set -g 0 -C CPX
    rvs -c /opt/rocm/share/rocm-validation-suite/conf/MI300X/gst_single.conf
    . ~/.bashrc; numactl --cpunodebind=0 -m 0 mpirun -np 8 --mca pml ucx echo -n bound
    """
    assert sandboxed.output(code) == [
        *("deb https://example.org jammy main", "kernel.numa_balancing = 0", "0", "1", "bound"),
    ]
    assert sandboxed.staged.unchecked() == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("dnf install cmake", "needs root"),
        ("sudo dnf install", "a package is required"),
        ("sudo dnf install a.rpm", "No such file"),
        ("sudo zypper instal cmake", "nearest: install"),
        ("sudo dpkg -i a.deb", "No such file"),
        ("rpm -Uvh https://example.org/a.rpm", "needs root"),
        ("systemctl restart docker", "needs root"),
        ("sudo systemctl docker restart", "`restart` belongs before it"),
        ("sudo usermod -a render reader", "unexpected argument"),
        ("sysctl -w kernel.numa_balancing=0", "needs root"),
        ("sudo sysctl -w kernel.numa_balance=0", "No such file"),
        ("rocm-smi -showhw", "nearest: --showhw"),
        ("amd-smi monitor --temprature", "nearest: --temperature"),
        ("amd-smi reset -G", "needs root"),
        ("docker run acme/app rocminfo", "pass it in with --device"),
        ("rvs -c /opt/rocm/share/rocm-validation-suite/conf/MI300X/gst.conf", "No such file"),
        ("amdgpu-install --usecase=rcom", "invalid value"),
        ("lspci -d 1002-74a1", "[VENDOR]:[DEVICE]"),
        ("kubectl apply -f none.yaml", "No such file"),
        ("helm install a ./chart --value v.yaml", "nearest: --values"),
        ("mkdir build; cd build; cmake ..", "CMakeLists.txt"),
        ("cmake --build build", "not a configured build folder"),
        ("make", "No makefile"),
        ("echo 'all:' >Makefile; make -j 4 V=1 instal", "No rule to make target 'instal'"),
        ("conda activate nothing", "Could not find conda environment"),
        ("uv pip install alpha", "No virtual environment"),
        ("uv sync", "pyproject.toml"),
    ],
)
def test_what_the_real_tools_refuse(sandboxed, code, message):
    assert message in sandboxed.error(code)


def test_builds_and_environments(theatre):
    code = """
    touch CMakeLists.txt; cmake -Bbuild -H. -DA=1 -Wno-dev; cmake --build build -j 8
    make -C build -j"$(nproc)" install
    conda create -y -n work python=3.12; conda activate work; conda run -n work echo -n conda; echo
    uv venv -q; test ! -e .venv/bin/pip; uv pip install -U --torch-backend=auto 'a[b]>=1'
    uv venv --seed seeded; test -x seeded/bin/pip; uv run --no-project echo uv
    """
    assert theatre.output(code) == ["conda", "uv"]


def test_an_environment_of_uv_s_has_pip_only_once_that_is_installed(theatre):
    made, use = "uv venv -q; source .venv/bin/activate", "python -m pip install a"
    assert "No module named pip" in theatre.error(f"{made}; {use}")
    assert theatre.output(f"{made}; uv pip install -U pip; {use}; echo done") == ["done"]


@pytest.mark.parametrize(
    ("opener", "user"),
    [
        *((each, "root") for each in ("sudo -i", "sudo -s", "sudo su", "sudo su -", "su - root")),
        ("sudo bash -li", "root"),
        ("sudo env A=1 bash", "root"),
        ("sudo -i bash -c 'cd /tmp && exec bash'", "root"),
        ("sudo -iu ada", "ada"),
        ("su ada", "ada"),
        ("newgrp video", "reader"),
        ("sg video", "reader"),
    ],
)
def test_a_shell_gets_standard_input(sandboxed, opener, user):
    assert sandboxed.output(f"echo 'echo $USER' | {opener}") == [user]


def test_a_command_that_reads_nothing_leaves_standard_input_alone(theatre):
    assert theatre.output("echo kept | { sudo -i true; su -c true; cat; }") == ["kept"]


def test_only_root_is_root(sandboxed):
    assert "needs root" in sandboxed.error("sudo -u ada apt-get update")


def test_rocm_s_folder_may_come_first_on_the_path(sandboxed):
    assert sandboxed.output("PATH=/opt/rocm/bin:$PATH; rocminfo | grep -c Agent") == ["1"]


def test_a_stand_in_cannot_run_itself_without_end(theatre_in):
    theatre = theatre_in("bare", "command: again\nsource: x\ndoes: {runs: [again]}")
    assert "more than 10 deep" in theatre.error("again")


def test_a_uv_project_has_pip_only_once_it_is_added(bare):
    code = "uv init; uv sync; ls .venv/bin | grep -c pip || :; uv add pip; ls .venv/bin/pip"
    assert bare.output(code) == ["0", ".venv/bin/pip"]


def test_sysctl_reads_what_it_has_set(sandboxed):
    code = """
    sudo -v; sudo sysctl -qw kernel.numa_balancing=0; touch a.conf; sudo sysctl -p a.conf
    sysctl kernel.numa_balancing; sysctl -n kernel.numa_balancing
    """
    assert sandboxed.output(code) == ["kernel.numa_balancing = 0", "0"]
