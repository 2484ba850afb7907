"""No host has this GPU device. The real ones are `/dev/kfd`, `/dev/dri`, `/dev/dri/cardN` and
`/dev/dri/renderD128` upward.
"""

import re

from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "docker run --device /dev/renderD130 acme/app:1"

_GPU_DEVICE = re.compile(r"(?i)/?dev/(?:dri?|dir|drm|kfd|kdf|render_?d?\d*|card\d+)(?:[/,].*)?")
_REAL_OR_A_PATTERN = re.compile(
    r"/dev/(?:kfd|dri(?:/(?:card\d+|renderD(?:12[89]|1[3-9]\d|[2-9]\d\d|\d{4,})|by-path.*)?)?)"
    r"|.*([$*?\[{].*|[#NX])"
)


def check_command(call: Invocation) -> Findings:
    words = call.command.words
    for index, word in enumerate(words):
        path = word.removeprefix("--device=").partition(":")[0]
        is_device = path.startswith("/") or "--device" in {word[:8], words[index - 1]}
        if is_device and _GPU_DEVICE.fullmatch(path) and not _REAL_OR_A_PATTERN.fullmatch(path):
            devices = "/dev/kfd, /dev/dri and /dev/dri/renderD128 upward"
            yield call.finding(index, f"no host has `{path}`; the GPU devices are {devices}")
