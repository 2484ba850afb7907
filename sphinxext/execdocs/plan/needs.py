"""What a step asks of its host: the `:requires:` option."""

import re
from dataclasses import dataclass

from .findings import did_you_mean

GIB = 1024**3
# Each need's pattern, and an example for the message when it does not match.
_FORMS = {
    "gpus": (r"\d{1,4}", "gpus=8"),
    "arch": (r"gfx[0-9a-f]+", "arch=gfx942"),
    "vram": (r"\d{1,9}(\.\d+)?[MGT](i?B)?", "vram=180G"),
    "env": (r"[A-Za-z_][A-Za-z0-9_]*", "env=HF_TOKEN"),
    "command": (r"[\w./+-]+", "command=docker"),
    "port": (r"[1-9]\d{0,4}", "port=8000"),
    "root": ("", "root"),
    "reboot": ("", "reboot"),
    "live": ("", "live"),
}


@dataclass(frozen=True)
class Needs:
    """The GPUs, variables, commands, ports and rights that a step must have."""

    gpus: int = 0
    arch: str | None = None
    vram: int = 0  # bytes on each GPU
    env: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    ports: tuple[int, ...] = ()
    root: bool = False
    reboot: bool = False
    live: bool = False

    @classmethod
    def parse(cls, text: str) -> "Needs":
        """Read a comma list. Raises ValueError with a message for the page's writer."""
        needs = cls()
        for item in filter(None, map(str.strip, text.split(","))):
            name, _, value = map(str.strip, item.partition("="))
            if name not in _FORMS:
                hint = did_you_mean(name, _FORMS) or f"; the needs are {', '.join(_FORMS)}"
                raise ValueError(f"`{name}` is not a need{hint}")
            pattern, example = _FORMS[name]
            if not re.fullmatch(pattern, value) or (name == "port" and int(value) > 65535):
                raise ValueError(f"cannot read `{item}`; write it like `{example}`")
            needs |= _one_need(name, value)
        return needs

    def __or__(self, other: "Needs") -> "Needs":
        """What running both takes. Raises ValueError if no host could."""
        if self.arch and other.arch and self.arch != other.arch:
            raise ValueError(f"no GPU is both {self.arch} and {other.arch}")
        return type(self)(
            gpus=max(self.gpus, other.gpus),
            arch=self.arch or other.arch,
            vram=max(self.vram, other.vram),
            env=tuple(sorted({*self.env, *other.env})),
            commands=tuple(sorted({*self.commands, *other.commands})),
            ports=tuple(sorted({*self.ports, *other.ports})),
            root=self.root or other.root,
            reboot=self.reboot or other.reboot,
            live=self.live or other.live,
        )


def _one_need(name: str, value: str) -> Needs:
    match name:
        case "gpus":
            return Needs(gpus=int(value))
        case "arch":
            return Needs(gpus=1, arch=value)
        case "vram":
            size = value.rstrip("iB")
            return Needs(gpus=1, vram=int(float(size[:-1]) * 1024 ** (2 + "MGT".index(size[-1]))))
        case "env":
            return Needs(env=(value,))
        case "command":
            return Needs(commands=(value,))
        case "port":
            return Needs(ports=(int(value),))
    return Needs(root=name == "root", reboot=name == "reboot", live=name == "live")
