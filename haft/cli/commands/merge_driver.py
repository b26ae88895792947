"""`haft merge-driver`, which git calls."""

import os
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import Struct

from haft import writes
from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.team import driver
from haft.wording import inert


class MergedJson(Struct, frozen=True):
    path: str
    conflicts: Sequence[str]


@command("merge-driver", "haft merge-driver %O %A %B %P", hidden=True)
@click.argument("files", nargs=3, type=click.Path(), metavar="BASE OURS THEIRS")
@click.argument("path")
def merge_driver(session: Session, files: tuple[str, str, str], path: str) -> Answer[MergedJson]:
    """Merge three versions of the record at PATH into OURS. Exits 1 if there is a conflict."""
    repo = session.repository()
    files_here = [os.path.join(session.directory, file) for file in files]
    base, ours, theirs = (Path(file).read_bytes() for file in files_here)
    merged = driver.merge(repo, session.request.env, path, base, ours, theirs)
    writes.replace(files_here[1], merged.content or b"")
    lines = [inert(f"haft: {path} has a conflict in {', '.join(merged.conflicts)}")] if merged.conflicts else []
    return Answer(lambda: MergedJson(path, merged.conflicts), lambda: lines, int(bool(merged.conflicts)))
