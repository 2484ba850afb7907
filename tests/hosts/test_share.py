import shlex
import subprocess
import sys

import pytest

from sphinxext.execdocs.hosts.share import LeaseError, Share
from sphinxext.execdocs.syntax.docker import parse_launch

NODES = [f"/dev/dri/renderD{minor}" for minor in range(128, 192, 8)]
ONE = Share(NODES[1:2], 7)
MINE = "--device=/dev/kfd --device=/dev/dri/renderD136"
MOUNT = "--volume=/dev/dri/renderD136:/dev/dri/renderD136"
PRIVILEGES = (
    "--cap-add=ALL --security-opt=seccomp=unconfined --security-opt=apparmor=unconfined "
    "--security-opt=label=disable"
)


def confined(options, share=ONE):
    launch = parse_launch([*shlex.split(options), "image"])
    return " ".join(word for option in share.confine(launch.options) for word in option.words())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--device /dev/kfd --device /dev/dri/", MINE),
        ("--device /dev/kfd --device /dev//dri:/dev/dri:rw", MINE),
        ("--device /dev/kfd --device /dev/dri/renderD136", MINE),
        ("--privileged", f"{PRIVILEGES} {MINE}"),
        ("--device /dev/kfd --device /dev/dri --privileged=true", f"{MINE} {PRIVILEGES}"),
        ("-v /dev/dri:/dev/dri", MOUNT),
        ("-v /dev/dri/:/dev/dri/:ro", f"{MOUNT}:ro"),
        ("--mount type=bind,src=/dev/dri,dst=/dev/dri", MOUNT),
        ("--device amd.com/gpu=all", MINE),
        ("--device amd.com/gpu=0", MINE),
        ("--gpus all", MINE),
        ("--gpus 1", MINE),
        ("--gpus 'all,capabilities=compute'", MINE),
        ("""--gpus '"device=0"'""", MINE),
        ("--runtime amd -e AMD_VISIBLE_DEVICES=all", MINE),
        ("--env AMD_VISIBLE_DEVICES", MINE),
        ("-e AMD_VISIBLE_DEVICES=none", ""),
        ("--device-cgroup-rule 'c 1:3 rmw'", "--device-cgroup-rule=c 1:3 rmw"),
        ("-e ROCR_VISIBLE_DEVICES -e ROCR_VISIBLE_DEVICES=1", ""),
    ],
)
def test_a_container_is_held_to_the_lease(monkeypatch, options, expected):
    monkeypatch.setenv("AMD_VISIBLE_DEVICES", "all")
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "1")
    assert confined(options) == expected


@pytest.mark.parametrize(
    "options",
    [
        "--device /dev/dri/renderD128",
        "--device /dev/dri/renderD128:/dev/dri/renderD136",
        "--device /dev/dri/card0",
        "--device amd.com/gpu=3",
        "--gpus 2",
        """--gpus '"device=0,1"'""",
        "-e AMD_VISIBLE_DEVICES=0-3",
        "-e AMD_VISIBLE_DEVICES=0xEF2C1799A1F3E2ED",
        "-v /dev:/dev",
        "-v /dev/dri/renderD128:/dev/dri/renderD128",
        "--mount type=bind,source=/dev,target=/dev",
        "--device-cgroup-rule 'a *:* rwm'",
        "--device-cgroup-rule 'c 226:128 rwm'",
    ],
)
def test_what_cannot_be_held_is_refused_with_the_remedy(options):
    with pytest.raises(LeaseError, match=r"\(renderD136\); write .*`:requires: gpus=8`"):
        confined(options)


def test_a_file_of_variables_cannot_widen_the_lease(tmp_path):
    (tmp_path / "env").write_text("A=1\nAMD_VISIBLE_DEVICES=all\n")
    with pytest.raises(LeaseError, match="move AMD_VISIBLE_DEVICES to `-e`"):
        confined(f"--env-file {tmp_path}/env")
    (tmp_path / "env").write_text("A=1\n")
    for options in (f"--env-file={tmp_path}/env", f"--env-file={tmp_path}"):
        assert confined(options) == options


def test_all_else_is_left_alone():
    options = (
        "--privileged=false --device=/dev/infiniband -v /dev/shm:/dev/shm -v cache:/dev/dri "
        "-e HIP_VISIBLE_DEVICES=0 --env-file=absent --runtime=runc"
    )
    assert confined(options) == options


@pytest.mark.parametrize("share", [Share(NODES), Share()], ids=["whole node", "no AMD GPU"])
def test_with_nobody_to_protect_a_launch_runs_as_written(share):
    options = "--privileged --gpus=all -v /dev:/dev --runtime=amd"
    assert confined(options, share) == options


def test_a_scenario_with_no_gpu_gets_none():
    assert confined("--privileged --gpus all --device /dev/dri", Share([], 8)) == PRIVILEGES


def test_it_is_light_enough_for_the_wrapper():
    program = (
        "import sys; before = set(sys.modules); import sphinxext.execdocs.hosts.share; "
        "assert not {'dataclasses', 'subprocess', 'socket'} & (sys.modules.keys() - before)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
