"""Reads the files under `.fpf/`, in today's layout and in the older one."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from haft.errors import HaftError
from haft.records import layout
from haft.records.header import Header, Node
from haft.records.markdown import first_heading, prose
from haft.records.model import RecordError
from haft.records.read import take_apart
from haft.workspace.engine import Workspace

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
        try:
            return next((self.header.time(key, end_of_day=end_of_day) for key in keys if self.text(key)), None)
        except RecordError as error:
            raise HaftError(f"{self.path}:{error.line}: {error.cause}", "Correct that first") from None

    def names(self, key: str) -> list[str]:
        """The ids in a list, where each may be an id, a path, or a mapping that has one."""
        value = self.header.fields.get(key) or []
        items: list[Node] = (
            list(value.split(",")) if isinstance(value, str) else value if isinstance(value, list) else [value]
        )
        named = (item.get("id") or item.get("file") or "?" if isinstance(item, dict) else item for item in items)
        return list(dict.fromkeys(filter(None, (name_in(str(each)) for each in named))))

    def is_called(self, name: str) -> bool:
        return name in (self.id, layout.stem(self.path))


def name_in(reference: str) -> str:
    """A path goes out of date when its file changes layer, so only its last part counts."""
    return re.split(r"[/\\]", reference.strip())[-1].removesuffix(".md")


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
        found: dict[str, list[File]] = {}
        for file in filter(_is_evidence, self._shelved):
            owners = (f"for {name}" for key in ("hypothesis_id", "hypothesis") for name in file.names(key))
            for key in {file.id, layout.stem(file.path), *owners}:
                found.setdefault(key, []).append(file)
        return found

    def named(self, name: str) -> File | None:
        """Raises HaftError if two files have that name."""
        found = [each for each in self.hypotheses if each.is_called(name)]
        if len(found) > 1:
            raise HaftError(
                f"{found[0].path} and {found[1].path} are both {name}", "Remove the one that is out of date"
            )
        return found[0] if found else None

    def matching(self, part: str, path: str) -> list[File]:
        """By path or id, or else by a part of the id."""
        exact = [each for each in self.hypotheses if each.path == path] or [
            e for e in self.hypotheses if e.is_called(part)
        ]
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
        found += [
            file for file in self._shelved if file.fault and _is_evidence(file) and re.search(mention, file.content)
        ]
        return list({file.path: file for file in found}.values()), [
            name for name in listed if name not in self._evidence
        ]

    def item(self, name: str) -> File | None:
        return next(iter(self._evidence.get(name, ())), None)

    def newest_audit(self, name: str) -> File | None:
        names = {name, other.id} if (other := self.named(name)) else {name}
        audits = [each for each in self._shelved if "r_eff" in each.header.fields and not _is_evidence(each)]
        own = [each for each in audits if names.intersection(each.names("hypothesis_id"))]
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
        for name in (
            sorted(os.listdir(directory))
            if os.path.isdir(directory) and os.path.realpath(directory) == directory
            else ()
        ):
            if name.lower().endswith(".md") and name[0] != "." and name.lower() != "readme.md":
                path = f"{folder}/{name}"
                content = self._workspace.tree.on_disk(path, 2 << 20)
                try:
                    yield File(path, content, *take_apart(content))
                except RecordError as error:
                    yield File(path, content, Header({}, "", {}), "", f"{path}:{error.line}: {error.cause}")


def _is_evidence(file: File) -> bool:
    """A file may be called `audit-log-test` and be evidence all the same, which its fields show."""
    if "r_eff" in file.header.fields or file.text("type").lower() in {"waiver", "deprecation"}:
        return False
    return not _NOT_EVIDENCE.match(file.id) or bool({"cl", "congruence", "verdict"} & file.header.fields.keys())
