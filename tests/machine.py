"""A machine for tests that need an ordinary user, a real sudo, a real dockerd or a real Slurm.

It is a set of namespaces with no outside network. The programs that `.ci/engines` has unpacked lie
over /usr there, and what is written to /etc, /run or /var stays there. All of it ends with `close`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.engine import IMAGE, import_arguments
from tests.scenarios import wait_for
from tests.support import BIN, ROOT, missing, tool

USER = 65534  # nobody, who may use sudo and dockerd here
_ENGINES = ROOT / ".tools/engines"
_BOOT = """
cd "$1"; engines=$2; shift 2
mount -t tmpfs tmpfs layers
overlay() {
    mkdir -p "layers$1/upper" "layers$1/work"
    mount -t overlay overlay -o "lowerdir=$2,upperdir=layers$1/upper,workdir=layers$1/work" "$1"
}
mount -t overlay overlay -o "lowerdir=$engines/usr:/usr" /usr
for folder in /var "$@"; do overlay "$folder" "$folder"; done
overlay /etc "/etc:$engines/etc"
mount -t tmpfs tmpfs /run
hostname localhost
ip link set lo up
echo 1 >/proc/sys/net/ipv4/ip_forward  # or dockerd warns at every start
ip address add 127.0.0.2/8 dev lo  # Slurm's look-ups want an address besides 127.0.0.1
printf 'root ALL=(ALL) ALL\\nnobody ALL=(ALL) NOPASSWD: ALL\\n' >/etc/sudoers
echo up
while read -r _; do :; done  # bash reaps the orphans meanwhile
"""
_CONTAINERD = """\
version = 2
root = "{0}/containerd"
state = "/run/containerd"
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
"""
_DOCKERD = """
    --containerd=/run/containerd/containerd.sock --group=nogroup --storage-driver=vfs --bridge=none
    --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false
""".split()
_SLURM = """\
ClusterName=test
SlurmctldHost=localhost
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
GresTypes=gpu
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
NodeName=localhost CPUs=8 Gres=gpu:8
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Machine:
    """Commands run as the ordinary user unless `root` is given. `home` is theirs, and shared."""

    def __init__(self):
        if os.geteuid() or not _ENGINES.exists():
            missing("root, with what .ci/engines unpacks,")
        self._folder = Path(tempfile.mkdtemp(prefix="machine-")).resolve()
        self._folder.chmod(0o755)
        (self._folder / "layers").mkdir()
        self.home = self.folder()
        self.env = {
            "PATH": f"{BIN}:/usr/sbin:/usr/bin:/sbin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.folder()),
            "EXECDOCS_STATE": "/run/lock/execdocs",
            "LANG": "C.UTF-8",
        }
        # An overlay on a private folder, such as /root, lets the user reach a Python below it.
        needed = (ROOT, BIN, Path(sys.base_prefix).resolve())
        closed = {p for path in needed for p in (path, *path.parents) if not p.stat().st_mode & 1}
        namespaces = ("--mount", "--net", "--uts", "--ipc", "--pid", "--mount-proc", "--kill-child")
        tool("ip")
        self._first = subprocess.Popen(
            ["unshare", *namespaces, "bash", "-ec", _BOOT, "-", self._folder, _ENGINES, *closed],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._daemons = []
        if self._first.stdout.readline() != b"up\n":
            self.close()
            missing("a kernel that allows namespaces and overlays")
        self.check("install", "-d", "-m", "1777", "/run/lock", root=True)

    def folder(self):
        """A new folder of the user's, which the test sees at the same path."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        folder.chmod(0o755)
        os.chown(folder, USER, USER)
        return folder

    def start(self, *command, cwd=None, env=None, root=False, **streams):
        """A `Popen`. Its own process is `nsenter`, which passes on no signal: use `kill` inside."""
        spaces = f"/proc/{self._first.pid}/ns"
        enter = [f"--{name}={spaces}/{name}" for name in ("net", "uts", "ipc")]
        enter += [f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        user = [] if root else ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | streams
        return subprocess.Popen(
            ["nsenter", *enter, *user, "env", f"--chdir={cwd or self.home}", *command],
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            text=True,
            **streams,
        )

    def run(self, *command, **options):
        """`stdout` has both streams."""
        process = self.start(*command, **options)
        output, _ = process.communicate(timeout=300)
        return subprocess.CompletedProcess(command, process.returncode, output)

    def check(self, *command, **options):
        """The output of a command that must succeed."""
        done = self.run(*command, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def start_dockerd(self):
        """It has no bridge, so a container has loopback alone, or with `--network host` ours."""
        tool("runc")
        folder = self._folder
        (folder / "containerd.toml").write_text(_CONTAINERD.format(folder))
        self._serve("containerd", f"--config={folder}/containerd.toml")
        places = f"--data-root={folder}/docker", f"--cgroup-parent=/{folder.name}"
        (folder / "daemon.json").write_text("{}")
        self._serve("dockerd", f"--config-file={folder}/daemon.json", *places, *_DOCKERD)
        self._await("docker", "version")
        self.make_image(IMAGE)

    def make_image(self, name, programs=None):
        self.check("docker", *import_arguments(self._folder, name, programs))

    def containers(self):
        return self.check("docker", "ps", "--all", "--format={{.Names}}").split()

    def start_slurm(self):
        """One node, with eight GPUs that are copies of /dev/null."""
        prepare = f"""
            mkdir -p /run/munge /run/slurm/spool /var/lib/munge /var/log/munge
            for n in $(seq 0 7); do mknod /run/slurm/gpu$n c 1 3; done
            echo 'Name=gpu File=/run/slurm/gpu[0-7]' >/etc/slurm/gres.conf
            echo '{_SLURM}' >/etc/slurm/slurm.conf
            mungekey --create --force
        """
        self.check("sh", "-ec", prepare, root=True)
        self._serve("munged", "--foreground", "--force")
        self._await("munge", "--no-input")
        self._serve("slurmctld", "-D")
        self._serve("slurmd", "-D")
        self._await("sh", "-c", "sinfo --noheader --format=%t | grep -x idle")

    def close(self):
        """When the first process of the namespaces ends, the kernel ends all the others."""
        self._first.communicate()
        for daemon in self._daemons:
            daemon.wait()
        for pattern in (self._folder.name, f"*/{self._folder.name}"):
            for group in Path("/sys/fs/cgroup").glob(pattern):
                for each, _, _ in os.walk(group, topdown=False):
                    with suppress(OSError):
                        Path(each).rmdir()
        shutil.rmtree(self._folder)

    def _serve(self, *command):
        with (self._folder / "daemons.log").open("a") as log:
            self._daemons.append(self.start(*command, root=True, stdout=log))

    def _await(self, *command):
        def answers():
            log = self._folder / "daemons.log"
            assert all(daemon.poll() is None for daemon in self._daemons), log.read_text()
            return self.run(*command).returncode == 0

        wait_for(answers)
