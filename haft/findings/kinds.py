"""The table of the kinds of finding. Whatever differs from one kind to the next is in its row."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple, Self

from haft.records import layout


class Severity(StrEnum):
    ERROR = "error"
    NOTICE = "notice"


class Identity(Enum):
    """What has to match for two findings of a kind, at two commits or two scans, to be the same finding."""

    PLACE = auto()
    """The decision, the path and the symbol."""
    ITEM = auto()
    """The decision, the evidence and the claim. Renaming a record's file changes none of them."""
    DECISION = auto()
    VIOLATION = auto()
    """The decision, the kind of rule, the target, the file, and which of that file's violations it is."""
    FAULT = auto()
    """The path and the cause. Adding lines above the fault changes neither."""


class Folding(NamedTuple):
    """More than a few findings of a kind become this one line."""

    text: str
    """`{}` is their number."""
    command: str = "haft check --all"
    """It lists them."""
    singular: str = ""
    """A kind that has this line for one finding is folded however few there are."""


class Row(NamedTuple):
    label: str
    severity: Severity
    """A finding may be lowered from an error to a notice, as a cosmetic change is."""
    commands: tuple[str, ...]
    """What to run next, the likeliest first. `cli/advice.py` fills in the words in braces."""
    check: str = ""
    """The class in `haft.checks` that looks for it, as `module.Class`. The kinds with none come from the scores."""
    identity: Identity = Identity.PLACE
    folding: Folding | None = None
    is_drift: bool = False
    is_timed: bool = False
    """Whether time alone brings it about."""


_ERROR, _NOTICE = Severity.ERROR, Severity.NOTICE
_DRIFT = "drift.DriftCheck"
_RULES = "rules.RulesCheck"
_WHY = '--reason "..."'
_REVIEW = ("haft diff {path}", "haft accept {path} " + _WHY)
_RETIRE = ("haft supersede {decision} --by ID " + _WHY, "haft deprecate {decision} " + _WHY)
_RENEW_DECISION = ("haft renew {decision} " + _WHY, "haft waive {decision} --until DATE " + _WHY, *_RETIRE)
_RENEW_EVIDENCE = ("haft renew {evidence} --verdict VERDICT", "haft waive {evidence} --until DATE " + _WHY)
_WAIVE_BROKEN = "haft waive {decision} --broken --until DATE " + _WHY
FETCH = "git fetch --unshallow"
FETCH_RULED = "haft check --ref HEAD"
"""In a partial clone, it fetches the files that rules cover."""


class Kind(StrEnum):
    """A kind's value is its name in JSON."""

    row: Row

    def __new__(cls, name: str, row: Row) -> Self:
        kind = str.__new__(cls, name)
        kind._value_ = name
        kind.row = row
        return kind

    BROKEN = "broken", Row(
        "BROKEN", _ERROR, ("haft show {decision}", _WAIVE_BROKEN, *_RETIRE), _RULES, identity=Identity.VIOLATION
    )  # fmt: skip
    RULE_UNCHECKED = "rule_unchecked", Row(
        "UNCHECKED",
        _ERROR,
        ("haft rule list {decision}", "haft rule remove {rule} " + _WHY, _WAIVE_BROKEN),
        _RULES,
        identity=Identity.VIOLATION,
    )  # fmt: skip
    MODIFIED = "modified", Row("MODIFIED", _ERROR, _REVIEW, _DRIFT, is_drift=True)
    FILE_MISSING = "file_missing", Row("FILE MISSING", _ERROR, _REVIEW, _DRIFT, is_drift=True)
    SYMBOL_MISSING = "symbol_missing", Row("SYMBOL GONE", _ERROR, _REVIEW, _DRIFT, is_drift=True)
    ADDED = "added", Row("ADDED", _ERROR, _REVIEW, _DRIFT, is_drift=True)
    UNMATCHED_BINDING = "unmatched_binding", Row("unmatched", _NOTICE, ("haft unbind {decision} {binding}",), _DRIFT)
    BASELINE_UNKNOWN = "baseline_unknown", Row(
        "NO BASELINE",
        _ERROR,
        (
            FETCH,
            f"git log -p -- {' '.join(layout.ROOTS)} >/dev/null  # in a partial clone",
            "git log -p -- FILE >/dev/null  # in a partial clone, for the file of a bound symbol",
            "haft accept {decision} " + _WHY,
        ),
        _DRIFT,
        identity=Identity.ITEM,
        folding=Folding("{} decisions have their baseline in history that this clone lacks"),
    )  # fmt: skip
    BASELINE_PROVISIONAL = "baseline_provisional", Row("provisional", _NOTICE, ("haft baseline --all",), _DRIFT)
    BASELINE_NARROW = "baseline_narrow", Row("narrow", _NOTICE, ("haft baseline --all",), _DRIFT)
    UNWATCHED_CODE = "unwatched_code", Row(
        "unwatched",
        _NOTICE,
        ("haft bind {successor} {path}", "haft unbind {decision} {binding}"),
        "succession.SuccessionCheck",
    )  # fmt: skip
    INVALID_RECORD = "invalid_record", Row(
        "INVALID", _ERROR, ("$EDITOR {path}",), "records.RecordsCheck", identity=Identity.FAULT
    )  # fmt: skip
    DECISION_EXPIRED = "decision_expired", Row(
        "EXPIRED",
        _ERROR,
        _RENEW_DECISION,
        identity=Identity.ITEM,
        folding=Folding("{} decisions are past their date", "haft stale"),
        is_timed=True,
    )  # fmt: skip
    DECISION_EXPIRING = "decision_expiring", Row(
        "expiring",
        _NOTICE,
        _RENEW_DECISION,
        identity=Identity.ITEM,
        folding=Folding("{} decisions expire within 30 days"),
        is_timed=True,
    )  # fmt: skip
    EVIDENCE_EXPIRED = "evidence_expired", Row(
        "EXPIRED",
        _ERROR,
        _RENEW_EVIDENCE,
        identity=Identity.ITEM,
        folding=Folding("{} items of evidence are past their date", "haft stale"),
        is_timed=True,
    )  # fmt: skip
    EVIDENCE_EXPIRING = "evidence_expiring", Row(
        "expiring",
        _NOTICE,
        _RENEW_EVIDENCE,
        identity=Identity.ITEM,
        folding=Folding("{} items of evidence expire within 30 days", "haft decay"),
        is_timed=True,
    )  # fmt: skip
    CLAIM_OVERDUE = "claim_overdue", Row(
        "OVERDUE",
        _ERROR,
        (
            "haft measure {decision} --claim {claim} --verdict VERDICT",
            "haft waive {decision} --claim {claim} --until DATE " + _WHY,
        ),
        identity=Identity.ITEM,
        folding=Folding("{} claims are due"),
        is_timed=True,
    )  # fmt: skip
    LOW_TRUST = "low_trust", Row(
        "LOW TRUST",
        _ERROR,
        ("haft score {decision}", "haft reopen {decision} " + _WHY, *_RETIRE),
        identity=Identity.DECISION,
        folding=Folding("{} decisions score under 0.5", "haft score --all"),
    )  # fmt: skip
    BLIND_SPOT = "blind_spot", Row(
        "blind spot",
        _NOTICE,
        ("haft measure {decision} --verdict VERDICT",),
        identity=Identity.ITEM,
        folding=Folding(
            "{} implemented decisions have no evidence", "haft blindspots", "1 implemented decision has no evidence"
        ),
    )  # fmt: skip
    GATE_MISSING = "gate_missing", Row(
        "NO GATE",
        _ERROR,
        ("haft gate {decision} --draft", "haft gate --template >> {path}"),
        "gate.GateCheck",
        identity=Identity.ITEM,
        folding=Folding("{} decisions have not passed the gate"),
    )  # fmt: skip


DRIFT = frozenset(kind for kind in Kind if kind.row.is_drift)
TIMED = frozenset(kind for kind in Kind if kind.row.is_timed)
FROM_RULES = frozenset(kind for kind in Kind if kind.row.identity is Identity.VIOLATION)
