"""What this host has, and the sharing of it between runs.

The engine wrapper imports `share` at every call, so nothing else is loaded until it is asked for.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .abilities import unmet
    from .gpus import Gpu, find_gpus, simulated
    from .leases import Lease, UnavailableError, lease
    from .locks import state_folder

__all__ = [
    "Gpu",
    "Lease",
    "UnavailableError",
    "find_gpus",
    "lease",
    "simulated",
    "state_folder",
    "unmet",
]
_HOMES = {
    "abilities": ("unmet",),
    "gpus": ("Gpu", "find_gpus", "simulated"),
    "leases": ("Lease", "UnavailableError", "lease"),
    "locks": ("state_folder",),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
