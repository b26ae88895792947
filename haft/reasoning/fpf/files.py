"""Reads the files under `.fpf/`, in today's layout and in the older one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.records import layout
from haft.records.header import NO_HEADER, Header, Node
from haft.records.markdown import first_heading, prose
from haft.records.model import SIZE_LIMIT, RecordError, naming
from haft.records.read import take_apart
from haft.records.text import decode, refuse_empty

KNOWLEDGE, EVIDENCE = ".fpf/knowledge", ".fpf/evidence"

_NOT_EVIDENCE = re.compile(r"(?:[\d-]+-)?(?:audit|waiver|waive|deprecate|deprecated|deprecation)(?:-|$)", re.IGNORECASE)


class Layer(StrEnum):
    L0 = "L0"
    L1 = "L1"
    L2 = "L2"
    INVALID = "invalid"


class File(Struct, frozen=True):
    path: str
    content: bytes
    header: Header
    body: str
    fault: str = ""
    """Why it cannot be read. The header is then empty."""

    @property
    def id(self) -> str:
        return self.text("id") or layout.stem(self.path)

    @property
    def title(self) -> str:
        return self.text("title") or first_heading(prose(self.body)).removeprefix("Hypothesis: ") or self.id

    @property
    def layer(self) -> Layer:
        return Layer(self.path.split("/")[2])

    def text(self, *keys: str) -> str:
        """The first of these fields that has a plain value."""
        return next((value for key in keys if (value := self.header.fields.get(key)) and isinstance(value, str)), "")

    def time(self, *keys: str, end_of_day: bool = False) -> int | None:
        """Raises HaftError."""
        with naming(self.path):
            return next((self.header.time(key, end_of_day=end_of_day) for key in keys if self.text(key)), None)

    def names(self, key: str) -> list[str]:
        """The ids in a list, where each may be an id, a path, or a mapping that has one."""
        value = self.header.fields.get(key) or []
        if isinstance(value, str):
            value = list(value.split(","))
        return list(dict.fromkeys(filter(None, map(_name_in, value if isinstance(value, list) else [value]))))

    def is_called(self, name: str) -> bool:
        return name in (self.id, layout.stem(self.path))


def _name_in(reference: Node) -> str:
    """A path goes out of date when its file changes layer, so only its last part counts."""
    if isinstance(reference, dict):
        reference = reference.get("id") or reference.get("file") or "?"
    return re.split(r"[/\\]", str(reference).strip())[-1].removesuffix(".md")


class Knowledge:
    def __init__(self, workspace: Workspace, at: int | None = None) -> None:
        self._now = workspace.report.at if at is None else at
        self._workspace = workspace

    @cached_property
    def hypotheses(self) -> list[File]:
        return [file for layer in Layer for file in self._read(f"{KNOWLEDGE}/{layer}")]

    @cached_property
    def _shelved(self) -> list[File]:
        return list(self._read(EVIDENCE))

    @cached_property
    def _evidence(self) -> dict[str, list[File]]:
        """Each item under its id and its file's name, and under "for " and its hypothesis."""

        def keys(file: File) -> set[str]:
            owners = [*file.names("hypothesis_id"), *file.names("hypothesis")]
            return {file.id, layout.stem(file.path), *(f"for {name}" for name in owners)}

        return _index(filter(_is_evidence, self._shelved), keys)

    @cached_property
    def _unreadable(self) -> list[File]:
        return [file for file in self._shelved if file.fault and _is_evidence(file)]

    @cached_property
    def _called(self) -> dict[str, list[File]]:
        return _index(self.hypotheses, lambda file: {file.id, layout.stem(file.path)})

    @cached_property
    def _audits(self) -> dict[str, list[File]]:
        reports = (file for file in self._shelved if "r_eff" in file.header.fields)
        return _index(reports, lambda file: file.names("hypothesis_id"))

    def named(self, name: str) -> File | None:
        """Raises HaftError if two files have that name."""
        found = self._called.get(name, [])
        if len(found) > 1:
            raise HaftError(
                f"{found[0].path} and {found[1].path} are both {name}", "Remove the one that is out of date"
            )
        return found[0] if found else None

    def matching(self, part: str, path: str) -> list[File]:
        """By path or id, or else by a part of the id."""
        exact = [each for each in self.hypotheses if each.path == path] or self._called.get(part)
        return exact or [each for each in self.hypotheses if part and part.lower() in each.id.lower()]

    def find(self, part: str, path: str = "") -> File:
        found = self.matching(part, path)
        if len({each.id for each in found}) > 1:
            raise HaftError(
                f'"{part}" is part of {len(found)} ids: {", ".join(each.id for each in found[:8])}',
                "Give more of the id",
            )
        if not found:
            raise HaftError(f'there is no hypothesis "{part}"', "See them with `haft hypothesis list`")
        if (file := self.named(found[0].id) or found[0]).fault:
            raise HaftError(file.fault, "Correct that first")
        return file

    def evidence_of(self, hypothesis: File) -> tuple[list[File], list[str]]:
        """What it lists and what names it, then the listed names that have no file."""
        listed = [
            name for name in hypothesis.names("evidence") if name in self._evidence or not _NOT_EVIDENCE.match(name)
        ]
        keys = [*listed, f"for {hypothesis.id}", f"for {layout.stem(hypothesis.path)}"]
        found = [file for key in keys for file in self._evidence.get(key, ())]
        mention = rb"(?<![\w-])%b(?:-hypothesis)?(?![\w-])" % re.escape(os.fsencode(hypothesis.id))
        # One that cannot be read may be its refutation.
        found += [file for file in self._unreadable if re.search(mention, file.content)]
        missing = [name for name in listed if name not in self._evidence]
        return list({file.path: file for file in found}.values()), missing

    def item(self, name: str) -> File | None:
        return next(iter(self._evidence.get(name, ())), None)

    def audits_of(self, name: str) -> list[File]:
        names = {name, other.id} if (other := self.named(name)) else {name}
        return [audit for each in sorted(names) for audit in self._audits.get(each, ())]

    def audits_of_decision(self, name: str) -> list[File]:
        return [file for file in self._read(layout.AUDITS) if file.text("decision_id") == name]

    def newest_audit(self, name: str) -> File | None:
        own = self.audits_of(name)
        # One that was made as of a later time is a forecast, and counts only while there is no other.
        past = [each for each in own if (each.time("created") or 0) <= self._now] or own
        return max(past, key=lambda each: (each.time("created") or 0, each.path), default=None)

    def audited_score(self, name: str) -> Decimal | None:
        """What its newest audit gave, if that can be read."""
        with suppress(InvalidOperation, HaftError):
            audit = self.newest_audit(name)
            if 0 <= (value := Decimal(audit.text("r_eff") if audit else "")) <= 1:
                return value
        return None

    def _read(self, folder: str) -> Iterator[File]:
        directory = os.path.join(self._workspace.repo.root, folder)
        # A link could lead to any file on the machine.
        if os.path.isdir(directory) and os.path.realpath(directory) == directory:
            for name in sorted(os.listdir(directory)):
                if name.lower().endswith(".md") and name[0] != "." and name.lower() != "readme.md":
                    yield self._file(f"{folder}/{name}")

    def _file(self, path: str) -> File:
        tree = self._workspace.tree
        content = tree.on_disk(path, SIZE_LIMIT + 1)
        try:
            if tree.is_link(path):
                raise RecordError(1, "haft does not follow a link; put the file itself here")
            header, body = take_apart(content)
            refuse_empty(decode(content))
        except RecordError as error:
            return File(path, content, NO_HEADER, "", f"{path}:{error.line}: {error.cause}")
        return File(path, content, header, body)


def _index(files: Iterable[File], keys: Callable[[File], Iterable[str]]) -> dict[str, list[File]]:
    found: dict[str, list[File]] = {}
    for file in files:
        for key in keys(file):
            found.setdefault(key, []).append(file)
    return found


def _is_evidence(file: File) -> bool:
    """A file may be called `audit-log-test` and be evidence all the same, which its fields show."""
    if "r_eff" in file.header.fields or file.text("type").lower() in {"waiver", "deprecation"}:
        return False
    return not _NOT_EVIDENCE.match(file.id) or bool({"cl", "congruence", "verdict"} & file.header.fields.keys())
