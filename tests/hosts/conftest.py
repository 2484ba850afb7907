import pytest

from tests.topology import Topology


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    """Makes a topology and points this process, and those it starts, at it."""
    monkeypatch.setenv("EXECDOCS_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("EXECDOCS_SYSFS", str(tmp_path / "sys"))
    for name in ("ROCR", "HIP", "CUDA"):
        monkeypatch.delenv(f"{name}_VISIBLE_DEVICES", raising=False)
    return lambda *arguments, **options: Topology(tmp_path / "sys", *arguments, **options)
