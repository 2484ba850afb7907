import os
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from sphinxext.execdocs.hosts.leases import UnavailableError, lease
from sphinxext.execdocs.hosts.locks import state_folder
from sphinxext.execdocs.plan import Needs
from sphinxext.execdocs.syntax.docker import Option

# Holds a lease until its input ends, having first started a child that outlives it if asked.
HOLDER = """
import os, sys
from sphinxext.execdocs.hosts.leases import lease
from sphinxext.execdocs.plan import Needs
with lease(Needs.parse(sys.argv[1]), on_wait=lambda why: print("waiting", flush=True)) as held:
    if sys.argv[2:]:
        print(os.posix_spawnp("sleep", ["sleep", "600"], os.environ), flush=True)
    else:
        print("got", held.env["ROCR_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


def take(requires, on_wait=pytest.fail):
    return lease(Needs.parse(requires), on_wait=on_wait)


def said(process):
    return process.stdout.readline().strip()


@pytest.fixture
def holder():
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-c", HOLDER, *arguments]
            pipe = subprocess.PIPE
            process = stack.enter_context(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            )
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


def test_eight_runs_get_a_gpu_each_and_a_ninth_waits(simulate, holder, monkeypatch):
    simulate()
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0")  # a wait for a lease has no limit
    runs = [holder("gpus=1") for _ in range(8)]
    got = [next(line for line in run.stdout if "got" in line).strip() for run in runs]
    assert sorted(got) == [f"got {number}" for number in range(8)]
    ninth = holder("gpus=1")
    assert said(ninth) == "waiting"
    runs[3].stdin.close()
    assert said(ninth) == got[3]


def test_a_large_run_is_not_overtaken(simulate, holder):
    simulate(2)
    first = holder("gpus=1")
    assert said(first) == "got 0"
    large = holder("gpus=2")
    assert said(large) == "waiting"
    late = holder("gpus=1")
    assert said(late) == "waiting"  # though GPU 1 is free
    first.stdin.close()
    assert said(large) == "got 0,1"
    large.stdin.close()
    assert said(late).startswith("got")


def test_a_killed_waiter_blocks_no_one(simulate, holder):
    simulate(2)
    with take("gpus=1"):
        waiter = holder("gpus=2")
        assert said(waiter) == "waiting"
        waiter.kill()
        waiter.wait()
        with take("gpus=1") as held:
            assert held.render_nodes == ["/dev/dri/renderD136"]
    assert not list(state_folder().glob("*.ticket"))


def test_a_lease_dies_with_its_process_though_a_child_lives(simulate, holder):
    simulate(1)
    parent = holder("gpus=1", "child")
    child = int(said(parent))
    try:
        parent.kill()
        parent.wait()
        with take("gpus=1") as held:
            assert held.gpus
    finally:
        os.kill(child, signal.SIGKILL)


def test_no_gpu_is_ever_lent_twice(simulate):
    simulate(4)
    in_use = set()

    def work(count):
        with take(f"gpus={count}", on_wait=lambda why: None) as held:
            mine = set(held.render_nodes)
            assert not mine & in_use
            in_use.update(mine)
            os.sched_yield()
            in_use.difference_update(mine)
            return len(mine)

    counts = [1, 2, 1, 4, 3] * 6
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, counts)) == counts


def test_numbers_are_the_hosts_own_when_the_variables_are_already_set(simulate, monkeypatch):
    simulate()
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "4,6,7")
    monkeypatch.setenv("HIP_VISIBLE_DEVICES", "1,2")
    with take("gpus=2") as held:
        assert held.env == {"ROCR_VISIBLE_DEVICES": "6,7", "HIP_VISIBLE_DEVICES": "0,1"}


def test_a_scenario_that_needs_no_gpu_sees_none(simulate, tmp_path):
    simulate()
    with take("") as held:
        assert held.env == {"ROCR_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": ""}
    assert not (tmp_path / "state").exists()


def test_a_busy_gpu_is_passed_over_or_named(simulate, monkeypatch):
    topology = simulate(2)
    topology.use(0, 0.06)
    topology.use(1, 0.04)
    with take("gpus=1") as held:
        assert held.env["ROCR_VISIBLE_DEVICES"] == "1"
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0.1")
    message = r"GPU 0 \(renderD128\) is busy, with 6% of its memory in use"
    with pytest.raises(UnavailableError, match=message), take("gpus=2", on_wait=print):
        pass


def test_a_wait_that_is_no_number_is_a_clear_error(simulate, monkeypatch):
    simulate(1)
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "1m")
    with pytest.raises(UnavailableError, match="a number of seconds"), take("gpus=1"):
        pass


def test_memory_is_given_time_to_drain(simulate):
    topology = simulate(1)
    topology.use(0, 0.9)
    with take("gpus=1", on_wait=lambda why: topology.use(0, 0)) as held:
        assert len(held.gpus) == 1


def test_a_leased_partition_does_not_make_its_neighbours_busy(simulate):
    topology = simulate(1, "CPX")
    with take("gpus=1"):
        topology.use(0, 0.1)
        with take("gpus=7") as held:
            assert held.env["ROCR_VISIBLE_DEVICES"] == "1,2,3,4,5,6,7"


def test_a_wait_for_a_port_keeps_no_gpu_idle(simulate, holder, server):
    simulate(1)
    port = server.getsockname()[1]
    server.close()
    with take(f"port={port}"):
        waiter = holder(f"port={port}, gpus=1")
        assert said(waiter) == "waiting"
        with take("gpus=1"):
            pass
    assert said(waiter) == "got 0"


def test_a_port_with_another_programs_server_is_named(simulate, monkeypatch, server):
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0")
    port = server.getsockname()[1]
    taking = take(f"port={port}", on_wait=print)
    with pytest.raises(UnavailableError, match=f"port {port} is in use"), taking:
        pass


def test_other_users_can_share_the_locks_whatever_the_umask(simulate):
    simulate(1)
    before = os.umask(0o077)
    try:
        with take("gpus=1"):
            (lock,) = state_folder().iterdir()
    finally:
        os.umask(before)
    assert stat.S_IMODE(state_folder().stat().st_mode) == 0o1777
    assert stat.S_IMODE(lock.stat().st_mode) == 0o644


def test_an_unusable_state_folder_is_a_clear_error(simulate, tmp_path):
    simulate(1)
    (tmp_path / "state").write_text("")
    with pytest.raises(UnavailableError, match="set EXECDOCS_STATE"), take("gpus=1"):
        pass


def test_cudas_name_for_the_list_narrows_the_lease(simulate, monkeypatch):
    simulate()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "6,7")
    with take("gpus=2") as held:
        assert held.env == {
            "ROCR_VISIBLE_DEVICES": "6,7",
            "HIP_VISIBLE_DEVICES": "0,1",
            "CUDA_VISIBLE_DEVICES": "0,1",
        }
        assert held.share.others == 6
    with pytest.raises(UnavailableError, match="this host has 2 x"), take("gpus=3"):
        pass


def test_a_job_uses_the_gpus_that_slurm_names_in_every_list(simulate, monkeypatch):
    simulate()
    for name in ("ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"):
        monkeypatch.setenv(name, "2,3")
    with take("gpus=2") as held:
        assert held.env["ROCR_VISIBLE_DEVICES"] == "2,3"
        assert held.env["CUDA_VISIBLE_DEVICES"] == "0,1"


@pytest.mark.parametrize("option", [Option("--privileged", None), Option("--gpus", "all")])
def test_gpus_that_a_cgroup_hides_are_kept_from_a_container(simulate, option):
    topology = simulate()
    for gpu in range(7):
        topology.hide(gpu)
    with take("gpus=1") as held:
        confined = held.share.confine([option])
    assert option not in confined
    devices = [value for name, value in confined if name == "--device"]
    assert devices == ["/dev/kfd", "/dev/dri/renderD184"]


def test_hips_list_counts_from_0_within_rocrs_as_ray_demands(simulate):
    simulate()
    with take("gpus=3"), take("gpus=2") as held:
        assert held.env == {"ROCR_VISIBLE_DEVICES": "3,4", "HIP_VISIBLE_DEVICES": "0,1"}


def test_leftovers_are_cleared_before_a_gpu_is_called_busy(simulate, monkeypatch):
    topology = simulate(1)
    topology.use(0, 0.9)
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0")
    with lease(Needs(gpus=1), on_wait=pytest.fail, clear=lambda: topology.use(0, 0)) as held:
        assert len(held.gpus) == 1


@pytest.mark.parametrize("memory", [0, 0.9])
def test_a_waiting_run_clears_up_after_the_one_that_is_killed(
    simulate, holder, monkeypatch, memory
):
    topology = simulate(1)
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0")
    first, cleared = holder("gpus=1"), []
    assert said(first) == "got 0"
    topology.use(0, memory)

    def kill(why):
        first.kill()
        first.wait()

    def clear():
        if first.poll() is not None:
            cleared.append(True)
            topology.use(0, 0)

    with lease(Needs(gpus=1), on_wait=kill, clear=clear):
        assert cleared


def test_leftovers_are_cleared_even_if_nothing_is_waited_for(simulate):
    cleared = []
    with lease(Needs(), on_wait=pytest.fail, clear=lambda: cleared.append(True)):
        assert cleared


def test_a_port_is_free_as_soon_as_its_server_has_gone(simulate, server):
    address = server.getsockname()
    with socket.create_connection(address):
        server.accept()[0].close()
    server.close()
    with take(f"port={address[1]}") as held:
        assert held.gpus == []
