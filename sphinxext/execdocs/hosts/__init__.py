"""What this host has, and the sharing of it between runs."""

from .abilities import unmet
from .gpus import Gpu, find_gpus, simulated
from .leases import Lease, Unavailable, lease
from .locks import state_folder

__all__ = [
    "Gpu",
    "Lease",
    "Unavailable",
    "find_gpus",
    "lease",
    "simulated",
    "state_folder",
    "unmet",
]
