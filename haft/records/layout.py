"""Which files are haft's, and what new ones are called."""

import os
from functools import lru_cache
lazy import re
lazy import unicodedata

lazy from haft.records.dates import day

HOME = ".haft"
FORGEPLAN = ".forgeplan"
QUINT_CODE = ".quint"
ROOTS = (HOME, QUINT_CODE, FORGEPLAN)
"""The folders that hold records: haft's own, and those of the tools whose records it reads."""
_LONG_ID = 36
_NUMBERED = r"(?i)(?:adr[-_]?)?\d{1,5}[-_]\D.{5,17}(?=[-_])"
"""An ADR's number and first words. A date does not count, since several ADRs may have the same."""
CONFIG = f"{HOME}/config.toml"
ATTRIBUTES = f"{HOME}/.gitattributes"
DECISIONS = f"{HOME}/decisions"
EVIDENCE = f"{HOME}/evidence"
REFRESH = f"{HOME}/refresh"
PROBLEMS = f"{HOME}/problems"
SOLUTIONS = f"{HOME}/solutions"
NOTES = f"{HOME}/notes"
ANNEXES = f"{HOME}/adrs"
GATES = f"{HOME}/gates"
AUDITS = f"{HOME}/audits"
BASELINES = f"{HOME}/baselines"
QUINT_4_DECISIONS = f"{QUINT_CODE}/decisions/DRR-"
"""How the path of a decision of quint-code 4 starts. Such a one is read as an ADR."""

_INSIDE = tuple(f"{root}/" for root in ROOTS)
_NOT_RECORDS = (
    *(f"{root}/{name}" for root in (HOME, QUINT_CODE) for name in ("specs/", "workflow.md")),
    *(f"{QUINT_CODE}/{name}/" for name in ("knowledge", "sessions", "agents")),  # quint-code 4's.
    f"{FORGEPLAN}/trash/",
    f"{FORGEPLAN}/templates/",
    QUINT_4_DECISIONS,
)
_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")


def is_reserved(path: str) -> bool:
    """Whether a path is in a records folder, where no binding reaches."""
    return path.startswith(_INSIDE) or path in ROOTS


def is_adr(path: str) -> bool:
    """For a decision's path. Only an ADR lies outside the records folders."""
    return not is_reserved(path) or is_quint_4_decision(path)


def is_quint_4_decision(path: str) -> bool:
    return path.startswith(QUINT_4_DECISIONS)


def is_document(path: str) -> bool:
    """Whether a file is in a format in which haft reads ADRs."""
    return path.lower().endswith(_DOCUMENTS)


def is_markdown(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return (
        name.endswith((".md", ".markdown"))
        and not name.startswith(".")  # Editors' lock files, and macOS's `._` twins.
        and name != "readme.md"
        and path.startswith(_INSIDE)
        and not path.startswith(_NOT_RECORDS)
    )


def is_baseline(path: str) -> bool:
    return path.startswith(BASELINES + "/") and path.endswith(".toml") and path.rpartition("/")[2][0] != "."


def is_stored(path: str) -> bool:
    """Whether haft reads this file."""
    return is_markdown(path) or is_baseline(path) or path == CONFIG or path in ROOTS


def is_shared(path: str) -> bool:
    """Whether sync may publish this file. Anything else counts as the user's code, wherever it lies."""
    return is_markdown(path) or is_baseline(path) or path in (CONFIG, ATTRIBUTES)


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


@lru_cache(maxsize=8)  # Reading one ADR asks this many times.
def is_front_page(path: str) -> bool:
    return stem(path).lower() in {"readme", "index", "_index"}


def adr_id(path: str, *, with_folder: bool = False) -> str:
    place = path.rpartition("/" if is_front_page(path) else ".")[0]
    name = place.lstrip(".").replace("/", "-") if with_folder else place.rpartition("/")[2]
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def new_annex_path(adr: str) -> str:
    """It ends in random hex, so that two branches can each add one for the same ADR."""
    return f"{_annex_stem(adr)}-{os.urandom(4).hex()}.md"


def is_annex_path(path: str, adr: str) -> bool:
    """haft 0.1.0 gave an annex the ADR's bare id as its name."""
    return bool(re.fullmatch(rf"{re.escape(_annex_stem(adr))}(?:-[0-9a-f]{{8}})?\.md", path))


def _annex_stem(adr: str) -> str:
    return f"{ANNEXES}/{adr.encode()[:200].decode(errors='ignore')}"


def slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = re.sub(r"[^a-z0-9]+", "-", letters.replace("'", "")).strip("-")
    return (words[:41].rpartition("-")[0] or words[:40]) if len(words) > 40 else words


def new_id(prefix: str, now: int, title: str = "", random_bytes: int = 4) -> str:
    """An id that ends in random hex, so that branches do not collide."""
    return "-".join(filter(None, (prefix, day(now).replace("-", ""), slug(title), os.urandom(random_bytes).hex())))


def section_id(decision: str, label: str) -> str:
    """The id of evidence that is a section of a decision's own text."""
    return f"{decision}@{label}"


def holder_id(record_id: str) -> str:
    """The decision in a `section_id`, or "" for any other id."""
    return record_id.rpartition("@")[0]


def short_id(record_id: str) -> str:
    """Enough of an id to name it in a command: its random end, or a long ADR's number with its first words."""
    if end := random_end(record_id):
        return end
    start = re.match(_NUMBERED, record_id) if len(record_id) > _LONG_ID and "@" not in record_id else None
    return start[0] if start else record_id


def random_end(record_id: str) -> str:
    """It is "" for an id that was made by hand."""
    end = record_id.rpartition("-")[2]
    return end if len(end) >= 8 and not end.strip("0123456789abcdef") else ""
