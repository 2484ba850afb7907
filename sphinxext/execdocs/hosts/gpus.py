"""This host's AMD GPUs and processor, from the kernel's files. ROCm need not be installed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..plan import Needs

BUSY_ABOVE = 0.05
# Names for one list, which indexes what ROCR_VISIBLE_DEVICES leaves. The first that is set counts.
HIP_LISTS = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL")
# Firmware keeps a little: a "192 GB" MI300X reports between 191.6 and 191.99 GiB.
_VRAM_SLACK = 0.01
_VRAM_HEAPS = (1, 2)
# The architecture's name cannot tell these apart.
_PRODUCTS = {
    0x74A0: "MI300A",
    0x74A1: "MI300X",
    0x74A2: "MI308X",
    0x74A5: "MI325X",
    0x74A8: "MI308X HF",
    0x74A9: "MI300X HF",
    0x74B5: "MI300X VF",
    0x74B6: "MI308X",
    0x74B9: "MI325X VF",
    0x74BD: "MI300X HF",
    0x75A0: "MI350X",
    0x75A3: "MI355X",
}


class Gpu(NamedTuple):
    """One device as ROCm counts them: a whole card, or one partition of it."""

    ordinal: int  # its number in ROCR_VISIBLE_DEVICES
    minor: int
    uuid: str
    card: str  # the PCI address, which partitions share
    product: str
    arch: str
    vram: int
    partition: str | None
    device: Path  # the card's folder in sysfs

    @property
    def render_node(self) -> str:
        return f"/dev/dri/renderD{self.minor}"

    def __str__(self) -> str:
        return f"GPU {self.ordinal} (renderD{self.minor})"

    def suits(self, needs: Needs) -> bool:
        return needs.arch in (None, self.arch) and self.vram >= needs.vram * (1 - _VRAM_SLACK)

    def memory_in_use(self) -> float | None:
        """The share of the whole card's memory that is taken now, if the kernel tells."""
        used, total = (_read(self.device / f"mem_info_vram_{name}") for name in ("used", "total"))
        return (
            int(used) / int(total)
            if used.isdecimal() and total.isdecimal() and int(total)
            else None
        )


def simulated() -> bool:
    """Whether the GPUs come from a made-up /sys. No run on those counts as verified."""
    return bool(os.environ.get("EXECDOCS_SYSFS"))


def find_gpus() -> list[Gpu]:
    """The GPUs that this process may use. HIP's list picks from what the runtime's list left."""
    gpus, runtime_list = list(_installed(_sysfs())), os.environ.get("ROCR_VISIBLE_DEVICES")
    if runtime_list is not None:
        gpus = _pick(gpus, runtime_list)
    # Slurm sets every list to the same numbers, and means the same GPUs by each.
    listings = [
        os.environ[name] for name in HIP_LISTS if os.environ.get(name) not in (None, runtime_list)
    ]
    return _pick(gpus, next(filter(None, listings), "")) if listings else gpus


def count_gpus() -> int:
    """How many GPUs the host has. An engine's daemon reaches those that this process cannot.

    The kernel refuses to describe a GPU that a cgroup hides, but still lists its node.
    """
    return sum(_properties(node).get("simd_count") != 0 for node in _nodes(_sysfs()))


@cache
def processor_name() -> str:
    """The processor's model. Arm kernels give only the architecture."""
    with suppress(OSError), Path("/proc/cpuinfo").open(errors="replace") as lines:
        for line in lines:
            if line.startswith("model name"):
                return " ".join(line.partition(":")[2].split())
    return os.uname().machine


def _sysfs() -> Path:
    return Path(os.environ.get("EXECDOCS_SYSFS") or "/sys")


def _nodes(sysfs: Path) -> list[Path]:
    """A folder for each processor and each GPU, in the kernel's order."""
    nodes = (sysfs / "class/kfd/kfd/topology/nodes").glob("*")
    return sorted((node for node in nodes if node.name.isdecimal()), key=lambda n: int(n.name))


def _installed(sysfs: Path) -> Iterator[Gpu]:
    cards: dict[str, Path] = {}
    for ordinal, (node, properties) in enumerate(_gpu_nodes(sysfs)):
        minor, version = properties["drm_render_minor"], properties.get("gfx_target_version", 0)
        # A partition's number is in the low three bits, or with some drivers the top four.
        location = properties.get("location_id", minor << 8) & 0xFFF8
        card = f"{properties.get('domain', 0):04x}:{location >> 8:02x}:{location >> 3 & 31:02x}"
        device = sysfs / f"class/drm/renderD{minor}/device"
        if (device / "mem_info_vram_total").exists():
            cards[card] = device
        device = cards.get(card, device)  # only a card's first partition has these files
        arch = f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}"
        banks = map(_properties, node.glob("mem_banks/*"))
        yield Gpu(
            ordinal=ordinal,
            minor=minor,
            uuid=f"GPU-{properties.get('unique_id', 0):016X}",
            card=card,
            product=_PRODUCTS.get(properties.get("device_id", 0), arch),
            arch=arch,
            vram=sum(b.get("size_in_bytes", 0) for b in banks if b.get("heap_type") in _VRAM_HEAPS),
            partition=_read(device / "current_compute_partition") or None,
            device=device,
        )


def _gpu_nodes(sysfs: Path) -> Iterator[tuple[Path, dict[str, int]]]:
    """The nodes that ROCm numbers. A container also lists the GPUs that were not passed in."""
    for node in _nodes(sysfs):
        properties = _properties(node)
        device = Path(f"/dev/dri/renderD{properties.get('drm_render_minor')}")
        if properties.get("simd_count") and (simulated() or device.exists()):
            yield node, properties


def _pick(gpus: list[Gpu], listing: str) -> list[Gpu]:
    """The GPUs that a list names. As in ROCm, it ends at an entry that names no new device."""
    picked: list[Gpu] = []
    for entry in map(str.strip, listing.upper().split(",")):
        if entry.startswith("GPU-"):
            named = [gpu for gpu in gpus if gpu.uuid.startswith(entry)]
        else:
            named = gpus[int(entry) : int(entry) + 1] if entry.isdecimal() else []
        if len(named) != 1 or named[0] in picked:
            break
        picked += named
    return picked


def _properties(folder: Path) -> dict[str, int]:
    pairs = map(str.split, _read(folder / "properties").splitlines())
    return {pair[0]: int(pair[1]) for pair in pairs if len(pair) == 2 and pair[1].isdecimal()}


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
