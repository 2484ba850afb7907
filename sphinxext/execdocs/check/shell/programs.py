"""Names that surely are commands. The host's PATH is not asked: findings must not vary with it."""

import re

_NAMES = """
    alias apk apt apt-get awk bash brew cargo cat cd chmod chown clang cmake conda cp curl date df
    diff dmesg dnf docker dpkg du echo env eval exec exit export find free gcc git go grep gzip
    head helm hostname id journalctl kill kubectl less ln ls lscpu lsmod lspci make mamba man mkdir
    modprobe more mount mpirun mv nano ninja nohup npm nproc numactl pip pipx podman popd printenv
    printf ps pushd pwd pytest python read reboot rm rpm rsync scp sed set sh sleep sort source ssh
    sudo sysctl systemctl tail tar tee test time top touch tree ulimit uname unset unzip usermod uv
    vi vim wait watch wc wget which xargs yarn yum zypper
"""
_PROGRAMS = frozenset(_NAMES.split())


def is_program(word: str) -> bool:
    return word.rstrip("0123456789.") in _PROGRAMS or bool(re.match(r"\.\.?/.|\S+\.sh$", word))
