"""The unpacked tools, and an environment in which they reach no daemon, cluster or hub."""

import gzip
import os
import re
import subprocess
from pathlib import Path
from typing import Any

Level = dict[str, Any]
_LIBRARIES = ("usr/lib/*-linux-gnu", "usr/lib/*-linux-gnu/systemd", "lib/*-linux-gnu")


class Workbench:
    """The folder that grammars.mk fills."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.debian = debian = folder / "debian"
        self.home = home = folder / "home"
        self.python = str(folder / "conda/bin/python")
        (home / ".docker/cli-plugins").mkdir(parents=True, exist_ok=True)
        (home / "bin").mkdir(exist_ok=True)
        links = {f"bin/{name}": debian / "bin/kmod" for name in ("modprobe", "modinfo", "rmmod")}
        for plugin in ("docker-buildx", "docker-compose"):
            links[f".docker/cli-plugins/{plugin}"] = folder / "conda/bin" / plugin
        for name, target in links.items():
            if not (home / name).is_symlink():
                (home / name).symlink_to(target)
        programs = [folder / "conda/bin", home / "bin"]
        programs += [debian / each for each in ("usr/bin", "bin", "usr/sbin", "sbin")]
        libraries = [path for each in _LIBRARIES for path in debian.glob(each)]
        libraries += [debian / "usr/lib", debian / "usr/libexec/sudo"]
        self._env = {
            "PATH": os.pathsep.join(map(str, [*programs, "/usr/bin", "/bin"])),
            "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "COLUMNS": "400",
            "DOCKER_HOST": f"unix://{home}/no-engine.sock",
            "KUBECONFIG": f"{home}/no-cluster",
            "HF_HUB_OFFLINE": "1",
            "RPM_CONFIGDIR": f"{debian}/usr/lib/rpm",
        }
        self.ask("git", "init", "--quiet")  # some of git's commands give help only in a repository

    def ask(self, *command: str, check: bool = False, **env: str) -> str:
        """What a command prints. With `check`, its standard output alone, and it must succeed."""
        answer = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=self._env | env,
            cwd=self.home,
            timeout=300,
        )
        if check and answer.returncode:
            raise SystemExit(f"`{' '.join(command)}` failed:\n{answer.stderr}")
        return answer.stdout + ("" if check else "\n" + answer.stderr)

    def version(self, *command: str) -> str:
        """The first release number that the command prints."""
        found = re.search(r"\d+\.\d+(\.\d+)*", self.ask(*command))
        if not found:
            raise SystemExit(f"`{' '.join(command)}` gives no version")
        return found[0]

    def package_version(self, package: str) -> str:
        """The release of a package from conda-forge or Debian, less the packager's own parts."""
        for record in self.folder.glob(f"conda/conda-meta/{package}-[0-9]*.json"):
            return record.name.split("-")[-2]
        name = max(self.folder.glob(f"debs/{package}_*.deb")).name.split("_")[1]
        return re.split(r"[-+~]", name.rpartition("%3a")[2])[0]

    def manual(self, page: str) -> str:
        """The source of a manual page, such as `apt-get.8`."""
        path = self.debian / f"usr/share/man/man{page[-1]}/{page}.gz"
        return gzip.decompress(path.read_bytes()).decode()

    def source(self, repository: str, path: str) -> tuple[str, str]:
        """A file of a repository, and the commit and date that it is from."""
        git = ("git", f"--git-dir={self.folder}/sources/{repository}")
        # Not through `ask`: git may have to fetch the file, with the caller's own settings.
        text = subprocess.check_output([*git, "show", f"HEAD:{path}"], text=True)
        return text, self.ask(*git, "log", "-1", "--format=%h (%cs)", "--abbrev=7").strip()

    def listing(self, repository: str, folder: str) -> list[str]:
        """The files below a folder of a repository."""
        git = ("git", f"--git-dir={self.folder}/sources/{repository}")
        return self.ask(*git, "ls-tree", "-r", "--name-only", f"HEAD:{folder}", check=True).split()
