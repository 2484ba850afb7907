"""A real container engine with one image made here, so that no registry is needed."""

import os
import shutil
import subprocess
import sys
import tarfile

from sphinxext.execdocs.run.processes import running
from tests.support import missing, tool

IMAGE = "localhost/execdocs-test:1"
# The image is too small for Python, so a container that wants it borrows this machine's.
WITH_PYTHON = (
    f"-v /usr:/usr:ro -v {sys.base_prefix}:{sys.base_prefix}:ro -e PATH=/bin:{sys.base_prefix}/bin"
)
_SETTINGS = """\
[containers]
netns = "none"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
events_logger = "none"
cgroup_manager = "cgroupfs"
pull_policy = "never"
tmp_dir = "{folder}/tmp"
lock_type = "file"
"""
_STORAGE = """\
[storage]
driver = "vfs"
graphroot = "{folder}/images"
runroot = "{run}"
"""


class Engine:
    """podman with a store of its own. With `env` applied, it also answers to `docker`."""

    def __init__(self, folder, run_folder):
        (folder / "bin").mkdir()
        (folder / "bin/docker").symlink_to(tool("podman"))
        tool("runc")
        (folder / "containers.conf").write_text(_SETTINGS.format(folder=folder))
        (folder / "storage.conf").write_text(_STORAGE.format(folder=folder, run=run_folder))
        # An image that is not in the store fails at once, and nothing is asked of any host.
        (folder / "registries.conf").write_text(
            '[[registry]]\nlocation = "localhost"\nblocked = true\n'
        )
        self.env = {
            "PATH": f"{folder}/bin{os.pathsep}{os.environ['PATH']}",
            "CONTAINERS_CONF": f"{folder}/containers.conf",
            "CONTAINERS_STORAGE_CONF": f"{folder}/storage.conf",
            "CONTAINERS_REGISTRIES_CONF": f"{folder}/registries.conf",
        }
        self._folder = folder
        try:
            self.make_image(IMAGE)
            self("run", "--rm", IMAGE, "true")
        except subprocess.CalledProcessError as error:
            missing(f"a podman that runs containers ({error.stderr.strip()})")

    def __call__(self, *arguments):
        return subprocess.run(
            ["podman", *arguments],
            env=os.environ | self.env,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    def containers(self):
        return self("ps", "--all", "--format={{.Names}}").split()

    def monitors(self):
        """The processes that watch over a container of this store, even one that it has lost."""
        folder = str(self._folder)
        return [p for p in running() if any(folder in word for word in p.words) and "-n" in p.words]

    def make_image(self, name, programs=None):
        self(*import_arguments(self._folder, name, programs))


def import_arguments(scratch, name, programs=None):
    """For an image of busybox and bash. `programs` are more scripts for /bin; None removes one."""
    root = scratch / "root"
    shutil.rmtree(root, ignore_errors=True)
    for folder in ("bin", "tmp", "root", "usr"):
        (root / folder).mkdir(parents=True)
    shutil.copy(tool("busybox"), root / "bin/busybox")
    shutil.copy(tool("bash-static"), root / "bin/bash")
    for program, text in (programs or {}).items():
        (root / "bin" / program).unlink(missing_ok=True)
        if text is not None:
            (root / "bin" / program).write_text(text)
            (root / "bin" / program).chmod(0o755)
    for applet in subprocess.check_output([root / "bin/busybox", "--list"], text=True).split():
        if not (root / "bin" / applet).exists():
            (root / "bin" / applet).symlink_to("busybox")
    for folder in ("lib", "lib64"):
        (root / folder).symlink_to(f"usr/{folder}")
    with tarfile.open(scratch / "root.tar", "w") as archive:
        archive.add(root, ".")
    return "import", "--change=CMD /bin/bash", "--change=WORKDIR /root", scratch / "root.tar", name
