"""All that a scenario holds while it runs, taken in order and given back whatever happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import BinaryIO

from ..plan import Step
from ..run.interrupts import Interrupts
from ..run.secrets import Secrets
from ..run.session import DEFAULT_GRACE, Session
from ..run.transcript import Transcript
from ..run.walk import Policy, Walk
from ..run.workspace import Workspace, clear_abandoned
from .modes import Reservation


@dataclass(frozen=True)
class Surroundings:
    root: str  # records name files from here
    announce: Callable[[str], None]
    grace: float = DEFAULT_GRACE
    copies: tuple[BinaryIO, ...] = ()
    secret_names: tuple[str, ...] = ()
    judge: Callable[[Step, str, bytes], None] = Policy.judge


def clear_leftovers(around: Surroundings) -> None:
    for run_id in clear_abandoned(around.grace):
        around.announce(f"removed what the killed run {run_id} left behind")


@contextmanager
def walking(
    reservation: Reservation, around: Surroundings, interrupts: Interrupts
) -> Iterator[Walk]:
    workspace = Workspace.create()
    leftovers = []
    try:
        setting, excuse = reservation.stage(workspace)
        secrets = Secrets(around.secret_names)
        secrets.learn(setting.env)
        transcript = Transcript(secrets, around.copies, around.announce)
        session = Session(replace(setting, grace=around.grace), workspace, transcript, interrupts)
        walk = Walk(session, interrupts, Policy(excuse, around.judge), around.root)
        try:
            yield walk
            walk.finish()
        finally:
            leftovers += session.close()
    finally:
        for problem in leftovers + workspace.remove():
            around.announce(problem)
