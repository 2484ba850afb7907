"""What `python -m venv` and `uv venv` make, for the static check and the stand-ins alike."""

from .grammar import Reading


def gets_pip(reading: Reading) -> bool:
    """Whether the new virtual environment has pip."""
    if reading.verbs:  # a subcommand of uv
        return reading.has("--seed")
    return not reading.has("--without-pip")
