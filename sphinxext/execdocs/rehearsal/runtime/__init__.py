"""The program behind every stand-in. `call.py` is its entry point.

A page may call stand-ins hundreds of times, and each call is one `python -I -S`. So this package
and the light modules of `syntax` are copied into the rehearsal's scratch folder, under the name
below. They avoid `pathlib`, `subprocess` and `typing`, which would triple the time of a call.
"""

NAME = "execdocs_runtime"
PACKAGE = f"{NAME}.rehearsal.runtime"

# The tools whose stand-in is written in Python, and the module here whose `main` imitates each.
IMITATIONS = {
    "cmake": "cmake",
    "conda": "conda",
    "curl": "curl",
    "docker": "docker",
    "git": "git",
    "hf": "hf",
    "huggingface-cli": "hf",
    "make": "make",
    "pip": "pip",
    "podman": "docker",
    "su": "su",
    "sudo": "sudo",
    "sysctl": "sysctl",
    "uv": "uv",
    "venv": "venv",
    "wget": "wget",
}
