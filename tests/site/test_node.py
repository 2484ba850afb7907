"""Every check of a node can fail: spoil the healthy stand-in node, and see the right one do so."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pytest
import yaml

from sphinxext.execdocs.rehearsal import why_no_sandbox
from tests.site.building import DOCS
from tests.site.staging import run_staged
from tests.support import Project, missing, tool

SETUP = "how-to/system-optimization/mi300x"
ACCEPTANCE = f"{SETUP}-acceptance"
QUICK = "how-to/tuning-guides/mi300x/system"
HEALTH = f"{SETUP}#health"
ACCEPT = f"{ACCEPTANCE}#acceptance"
MARKS = yaml.safe_load((DOCS / "data/mi300x/marks.yaml").read_text())["marks"]


def once(old, new):
    """A sed script that changes the first match only, and so one GPU."""
    return f"0,\\|{old}|s||{new}|"


def at_least(mark):
    return float(MARKS[mark]["mark"].removeprefix(">= "))


def under(mark):
    return round(at_least(mark) - 0.1, 1)


# The scenario, the program, a sed script for its output, and what the failure must show.
FAULTS = {
    "one-partitioned": (QUICK, "rocminfo", "$a Name: gfx942", "rocminfo"),
    "busy": (QUICK, "amd-smi", once("ACTIVITY: 0", "ACTIVITY: 100"), "GFX_ACTIVITY"),
    "memory-held": (QUICK, "amd-smi", once("VRAM: 0", "VRAM: 170000"), "USED_VRAM"),
    "hot": (QUICK, "amd-smi", once("HOTSPOT: 0", "HOTSPOT: 101"), "HOTSPOT"),
    "no-sensor": (QUICK, "amd-smi", once("HOTSPOT: 0", "HOTSPOT: N/A"), "HOTSPOT"),
    "stays-whole": (f"{SETUP}#compute-partitions", "amd-smi", "/CPX/a SPX", "[SDQC]PX"),
    "memory-stays-whole": (f"{SETUP}#memory-partitions", "amd-smi", "s/NPS4/NPS1/", "NPS[0-9]"),
    "two-missing": (HEALTH, "lspci", "/^0[78]:/d", "lspci -d 1002:74a1 | wc -l"),
    "slow-slot": (HEALTH, "lspci", once("32GT/s", "16GT/s"), "LnkSta"),
    "narrow-slot": (HEALTH, "lspci", once("x16", "x8"), "LnkSta"),
    "fatal-error": (HEALTH, "lspci", once(" FatalErr-", " FatalErr+"), "DevSta"),
    "driver-error": (HEALTH, "dmesg", "$a amdgpu: Error in ring test", "dmesg"),
    "link-down": (HEALTH, "amd-smi", once("XGMI", "PCIE"), "topology"),
    "unseen-by-rvs": (HEALTH, "rvs", r"/- 7\]/d", "rvs -g"),
    "throttled": (HEALTH, "rvs", once("met: TRUE", "met: FALSE"), "'met: [A-Z]*'"),
    "silent-under-stress": (HEALTH, "rvs", "/GPU:: 7.*met/d", "grep 'met: TRUE'"),
}
# For the acceptance script, which meets each list at once: the check that must fail, the program,
# and a sed script for its output.
SLOW = [
    *(
        (name.lower(), "hip-stream", f"s/^{name} [0-9.]+/{name} {under(name.lower())}/")
        for name in ("Copy", "Mul", "Add", "Triad", "Dot")
    ),
    ("pcie", "rvs", once("999.999", under("pcie"))),
    ("all_reduce", "all_reduce_perf", f"s/99999.9/{under('all_reduce')}/"),
    ("all_to_all", "TransferBench", f"/^Average /s/99999.9/{under('all_to_all')}/"),
    ("one_way", "TransferBench", f"/UniDir/s/99999.9/{under('one_way')}/"),
    ("both_ways", "TransferBench", f"/BiDir/s/99999.9/{under('both_ways')}/"),
    ("link_speed", "lspci", once("32GT/s", "16GT/s")),
    ("stress", "rvs", once("met: TRUE", "met: FALSE")),
    ("power", "rvs", once("pass: TRUE", "pass: FALSE")),
]
BROKEN = [
    ("devices", "rvs", r"/- 7\]/d"),
    ("host_memory", "lsmem", "s/9+/1099511627776/"),
    ("link_width", "lspci", once("x16", "x8")),
    ("link_errors", "lspci", once(" FatalErr-", " FatalErr+")),
    ("xgmi", "amd-smi", once("XGMI", "PCIE")),
    ("firmware", "amd-smi", once("VERSION: 99", "VERSION: 98")),
    ("hbm_tested", "hbm-test", "s/tested_gib .*/tested_gib 0.12/"),
    ("hbm_errors", "hbm-test", "s/wrong_words 0/wrong_words 3/"),
    ("stream_errors", "hip-stream", "1i Validation failed on a[]"),
    ("reduce_errors", "all_reduce_perf", "s/0 OK/4 FAILED/"),
    ("ecc", "amd-smi", once("COUNT: 0", "COUNT: 10")),
    ("driver", "dmesg", "$a amdgpu: Error in ring test"),
]
SILENT = [
    ("firmware", "amd-smi", "/FW_/d"),
    ("hbm_errors", "hbm-test", "/wrong_words/d"),
    ("pcie", "rvs", once("999.999 GBps", "(not measured)")),
    ("both_ways", "TransferBench", "/BiDir/s|99999.9|N/A|"),
    ("stress", "rvs", "/GPU:: 7.*met/d"),
    ("power", "rvs", "/GPU:: 7.*pass/d"),
    ("ecc", "amd-smi", once("COUNT: 0", "COUNT: N/A")),
    ("driver", "dmesg", "$q1"),  # it prints nothing wrong, and then fails
]


class Node(Project):
    """The pages about a node, with the site's stand-ins for a test to change."""

    def __init__(self, folder):
        super().__init__(folder)
        self.configure('execdocs_standins = "standins"\nexclude_patterns = ["include"]')
        for part in ("data/mi300x", "include/node"):
            shutil.copytree(DOCS / part, self.docs / part)
        for page in (SETUP, ACCEPTANCE, QUICK):
            self.write(f"{page}.rst", (DOCS / f"{page}.rst").read_text())
        # Rehearsing this page runs whichever script a test has put on the node.
        self.write("script.rst", ".. code-block:: shell\n\n   bash /opt/reader/script.sh\n")
        self.scripts = {}

    def script(self, scenario):
        """The script that the page offers. It does not depend on the node, so it is made once."""
        if scenario not in self.scripts:
            result = self.execdocs("script", "docs", scenario)
            assert result.returncode == 0, result.stderr
            self.scripts[scenario] = result.stdout
        return self.scripts[scenario]

    def mend(self):
        self.standins = [
            standin
            for name in ("host", "rocm", "bandwidth")
            for standin in yaml.safe_load_all((DOCS / f"sphinx/standins/{name}.yaml").read_text())
        ]
        self.files = {}
        for standin in [each for each in self.standins if "host" in each]:
            self.standins.remove(standin)
            self.files |= standin["files"]
        self.standins.append({"host": "A node", "source": "the site", "files": self.files})

    def spoil(self, program, script, only_if="true"):
        """Pass a program's output through sed, whenever the shell test `only_if` holds."""
        folders = [self.files]
        folders += [files for each in self.standins for files in each.get("revisions", {}).values()]
        places = [each for each in self.standins if each.get("command") == program]
        places += [files[path] for files in folders for path in files if path.endswith(program)]
        parts = ("extends", "options", "arguments", "commands", "does")
        healthy = [{key: place.pop(key) for key in parts if key in place} for place in places]
        self.standins.append({"command": f"healthy-{program}", "source": "the site", **healthy[0]})
        run = f'healthy-{program} "$@"'
        code = f'if {only_if}; then {run} | sed -E "$0"; else {run}; fi'
        for place in places:
            place["arguments"] = {"words": {"type": "rest", "required": False}}
            place["does"] = [{"runs": ["bash", "-c", code, script, "${words}"]}]

    def rehearse(self, scenario):
        self.write("standins/node.yaml", yaml.safe_dump_all(self.standins, sort_keys=False))
        page, _, name = scenario.partition("#")
        return self.execdocs("run", f"docs/{page}.rst", "-k", f"#{name}" if name else page)

    def run_script(self, scenario, then=""):
        """Run the script that the page offers, and `then` on the node that it leaves."""
        self.files["/opt/reader/download.sh"] = self.script(scenario)
        self.files["/opt/reader/script.sh"] = f"set -e\nbash /opt/reader/download.sh\n{then}\n"
        return self.rehearse("script")

    def accept(self):
        """Run the acceptance script in an empty folder, and bring back what it left."""
        self.write("standins/node.yaml", yaml.safe_dump_all(self.standins, sort_keys=False))
        folder = Path(mkdtemp(dir=self.folder))
        done, work = run_staged(self.script(ACCEPT), self.docs / "standins", folder)
        (record,) = work.glob("checks-*")
        table = (record / "verdict.txt").read_text()
        assert done.stdout.endswith(table), done.stdout + done.stderr
        header, *rows = (re.split("  +", line) for line in table.splitlines()[: len(MARKS) + 1])
        assert header == ["Check", "Mark", "Measured", "Verdict", "Log"]
        assert [row[:2] for row in rows] == [[m["check"], m["mark"]] for m in MARKS.values()]
        assert all((record / row[4]).stat().st_size for row in rows)
        assert (done.returncode == 0) == table.endswith("\nACCEPTED\n")
        return Accepted(dict(zip(MARKS, rows, strict=True)), table.splitlines()[-1], record)


class Accepted(NamedTuple):
    rows: dict
    verdict: str
    folder: Path

    def measured(self, verdict):
        return {name: row[2] for name, row in self.rows.items() if row[3] == verdict}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    if why_no_sandbox():
        missing("a sandbox")
    return Node(tmp_path_factory.mktemp("node"))


@pytest.fixture
def node(pages):
    pages.mend()
    return pages


def assert_fails(result, shown):
    assert result.returncode == 1, result.stdout + result.stderr
    assert shown in result.stdout, result.stdout


def assert_passes(result):
    assert result.returncode == 0, result.stdout + result.stderr
    assert "1 passed" in result.stdout


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_the_check_that_is_meant_for_it(node, fault):
    scenario, program, script, shown = FAULTS[fault]
    node.spoil(program, script)
    assert_fails(node.rehearse(scenario), shown)


@pytest.mark.parametrize(
    ("path", "text"),
    [("/proc/sys/kernel/numa_balancing", "1\n"), ("/proc/cmdline", "pci=bfsort iommu=pt\n")],
)
def test_a_kernel_setting_that_is_wrong_fails(node, path, text):
    node.files[path] = text
    assert_fails(node.rehearse(QUICK), path)


def test_a_figure_on_its_mark_passes(node):
    node.spoil("TransferBench", f"s/99999.9/{at_least('both_ways')}/")
    assert_passes(node.rehearse(f"{SETUP}#bandwidth"))


@pytest.mark.parametrize("folder", ["/opt/rocm/extras-7", "/opt/rocm"])
def test_the_health_check_finds_rvs_on_older_releases(node, folder):
    for path in list(node.files):
        node.files[path.replace("/opt/rocm/extras-10", folder)] = node.files.pop(path)
    assert_passes(node.rehearse(HEALTH))


@pytest.mark.parametrize(
    ("fault", "shown"),
    [("two-missing", "All eight GPUs are on the bus"), ("throttled", "hold their speed")],
)
def test_the_downloaded_script_fails_on_a_bad_node(node, fault, shown):
    scenario, program, script, _ = FAULTS[fault]
    node.spoil(program, script)
    assert_fails(node.run_script(scenario), shown)


@pytest.mark.parametrize(("kind", "mode"), [("compute", "CPX"), ("memory", "NPS4")])
def test_a_partition_script_leaves_the_gpus_split(node, kind, mode):
    in_use = f"grep {mode} /sys/class/drm/card0/device/current_{kind}_partition"
    assert_passes(node.run_script(f"{SETUP}#{kind}-partitions", then=in_use))


def test_the_clock_script_leaves_the_cap_in_place(node):
    node.spoil("amd-smi", "", only_if='echo "$1" >> calls')
    assert_passes(node.run_script(f"{SETUP}#clocks", then='[ "$(cat calls)" = set ]'))


def test_a_slow_link_fails_the_bandwidth_check(node):
    node.spoil("TransferBench", f"s/99999.9/{under('all_to_all')}/")
    assert_fails(node.rehearse(f"{SETUP}#bandwidth"), "PASS")


@pytest.mark.parametrize(
    ("version", "installs"),
    [("10.2.0", "amdrocm10-rvs"), ("7.14.0", "amdrocm-blas-test7.14-gfx942"), (None, "rocm-7.2.0")],
)
def test_a_sound_node_is_accepted_whichever_rocm_it_has(node, version, installs):
    node.files["/opt/rocm/core/.info/version"] = f"{version}\n"
    if not version:
        for path in ("core/.info/version", "bin/all_reduce_perf", "extras-10/bin/TransferBench"):
            del node.files[f"/opt/rocm/{path}"]
    result = node.accept()
    tools = (result.folder / "tools.log").read_text()
    assert (result.verdict, installs in tools, "exit status" in tools) == ("ACCEPTED", True, False)


@pytest.mark.parametrize("faults", [SLOW, BROKEN, SILENT], ids=["slow", "broken", "silent"])
def test_each_fault_fails_its_own_check_and_no_other(node, faults):
    for program in {program for _, program, _ in faults}:
        node.spoil(program, "\n".join(script for _, each, script in faults if each == program))
    result = node.accept()
    assert set(result.measured("FAIL")) == {name for name, _, _ in faults}
    misses = (result.folder / "misses.txt").read_text()
    assert all(f"{MARKS[name]['check']}: " in misses for name, _, _ in faults)
    passed = len(MARKS) - len(faults)
    assert result.verdict == f"REJECTED: {passed} passed, {len(faults)} failed, 0 not checked"


def test_three_faults_at_once_are_each_named_with_their_evidence(node):
    node.spoil("lspci", once("x16", "x8"))
    node.spoil("dmesg", "$a amdgpu: Error in ring test")
    node.spoil("rocblas-bench", "s/9999999/90000/", only_if="[[ $HIP_VISIBLE_DEVICES = 5 ]]")
    result = node.accept()
    assert result.measured("FAIL") == {
        "link_width": "8 (01:00.0, worst of 8)",
        **dict.fromkeys(["fp32", "fp16", "int8"], "90000 (gpu5, worst of 8)"),
        "driver": "1",
    }
    misses = (result.folder / "misses.txt").read_text().splitlines()
    assert misses[1] == "rocBLAS FP32, GFLOPS: gpu5 has 90000, mark >= 94100, see fp32.log"
    assert len(misses) == 5
    assert "Error in ring test" in (result.folder / "kernel.log").read_text()


@pytest.mark.parametrize("machine", ["none", "kvm"])
def test_a_node_with_fewer_gpus_is_never_accepted(node, machine):
    node.spoil("systemd-detect-virt", f"s/none/{machine}/")
    node.spoil("lspci", "/^08:/,$d")
    node.spoil("rvs", r"/- 7\]|GPU:: 7|0000:07/d")
    node.spoil("amd-smi", "/^GPU: 7/,$d")
    result = node.accept()
    unchecked = {"xgmi", "reduce_errors", "all_reduce", "all_to_all", "one_way", "both_ways"}
    if machine == "kvm":
        unchecked |= {"gpus", "devices", "host_memory", "firmware", "power", "ecc"}
        unchecked |= {"link_speed", "link_width", "link_errors"}
    assert set(result.measured("NOT CHECKED")) == unchecked
    assert result.measured("NOT CHECKED")["xgmi"] == "it takes 8 GPUs, not 7"
    assert result.measured("FAIL") == ({"gpus": "7", "devices": "7"} if machine == "none" else {})
    assert result.verdict.startswith("REJECTED" if machine == "none" else "NOT ACCEPTED")


def test_a_program_that_could_not_be_built_is_named(node):
    node.standins.remove(next(each for each in node.standins if each.get("command") == "hipcc"))
    node.standins.append({"command": "hipcc", "source": "a test", "does": [{"fails": "no"}]})
    result = node.accept()
    assert result.measured("NOT CHECKED") == dict.fromkeys(
        ["hbm_tested", "hbm_errors"], "its program is missing"
    )
    assert result.verdict == "NOT ACCEPTED: 27 passed, 0 failed, 2 not checked"


def test_the_memory_test_finds_one_stuck_bit_at_either_end(tmp_path):
    source, headers = DOCS / "include/node/hbm-test.hip", Path(__file__).parent / "fake_hip"
    subprocess.run([tool("g++"), "-I", headers, "-xc++", source, "-o", tmp_path / "t"], check=True)

    def run(**stuck):
        done = subprocess.run([tmp_path / "t"], env=stuck, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines()[-1]

    assert run() == (0, "wrong_words 0")
    assert run(STUCK_WORD="0") == run(STUCK_WORD="999") == (1, "wrong_words 50")
