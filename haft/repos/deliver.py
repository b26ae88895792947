"""Sends notices. It runs in a process of its own, which outlives a killed daemon and so notes what it has sent."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from blake3 import blake3
lazy import apprise

from haft import processes
from haft.errors import HaftError
from haft.repos import digest
from haft.repos.digest import Message
from haft.repos.settings import DESKTOP
from haft.repos.store import Heard, Result, Status, Store
from haft.system import locks
from haft.system.desktop import desktop_notice


class Delivery(msgspec.Struct, frozen=True, tag=True):
    state: str
    key: str
    label: str
    targets: tuple[str, ...]


class Announcement(msgspec.Struct, frozen=True, tag=True):
    """A message that is about no one repository."""

    message: Message
    targets: tuple[str, ...]


def pending(job: Delivery, status: Status) -> Iterator[tuple[int, Message | None, Heard]]:
    """For each target that is behind, its position, the message and what it will then have heard."""
    store = Store(job.state, job.key)
    result = store.read(Result)
    told = store.told()
    for number, target in enumerate(job.targets):
        heard = told.entries.get(_name(target), Heard())
        message, after = digest.compose(job.label, status, result, heard)
        if after != heard:
            yield number, message, after


def deliver(job: Delivery | Announcement) -> None:
    """Raises HaftError if a target could not be reached. The others have their message all the same."""
    if isinstance(job, Announcement):
        failed = [number for number, target in enumerate(job.targets) if not _send(target, job.message)]
    else:
        failed = list(_deliver(job))
    if failed:
        raise HaftError(
            f"{', '.join(_described(job.targets, number) for number in failed)} did not take the notice", ""
        )


def _deliver(job: Delivery) -> Iterator[int]:
    store = Store(job.state, job.key)
    locks.lock(store.lock_file("deliver"))
    for number, message, heard in pending(job, store.read(Status)):
        if message and not _send(job.targets[number], message):
            yield number
        else:
            told = store.told()
            told.entries[_name(job.targets[number])] = heard
            told.save()


def check_targets(targets: Sequence[str]) -> None:
    for number, target in enumerate(targets):
        if target == DESKTOP and not shutil.which(program := desktop_notice("", "")[0]):
            raise HaftError(f"desktop notices need the program {program}", "Install it first")
        if target != DESKTOP and not _service(target):
            raise HaftError(
                f"{_described(targets, number)} is no URL that apprise can use", "See apprise's list of services"
            )


def _send(target: str, message: Message) -> bool:
    if target == DESKTOP:
        return processes.run(desktop_notice(message.title, message.body), None, 30).status == 0
    kind = "warning" if message.is_bad else "info"
    return bool(_service(target).notify(message.body, message.title, notify_type=kind, body_format="text"))


def _service(target: str) -> Any:
    try:
        # Its log quotes URLs, which hold secrets.
        logging.getLogger("apprise").disabled = True
        service = apprise.Apprise()
    except ImportError:
        raise HaftError("notices need apprise", "In haft's source, run `pip install '.[notify]'`") from None
    if plugin := apprise.Apprise.instantiate(target):
        service.add(plugin)
    return service


def _name(target: str) -> str:
    return blake3(target.encode()).hexdigest(12)


def _described(targets: Sequence[str], number: int) -> str:
    return f"notify target {number + 1} ({targets[number].partition(':')[0][:12]})"
