"""What a record's header means. Another tool with headers like haft's gets a subclass that says where it differs."""

from collections.abc import Mapping

from haft.records import binding_keys, layout
from haft.records.header import Header, resembled
from haft.records.model import ANNEX, DECISION, EVIDENCE, GATE, NOTE, PORTFOLIO, PROBLEM, REFRESH, RecordError, Status

_FOLDERS = {
    "decisions": DECISION,
    "evidence": EVIDENCE,
    "refresh": REFRESH,
    "problems": PROBLEM,
    "solutions": PORTFOLIO,
    "notes": NOTE,
    "gates": GATE,
    "adrs": ANNEX,
    "audits": "AuditReport",
}
_KINDS = {kind.lower(): kind for kind in _FOLDERS.values()} | {"decision": DECISION, "evidence": EVIDENCE}
_STATUSES = {status.value: status for status in Status} | dict.fromkeys(("", "refresh_due", "addressed"), Status.ACTIVE)


class Dialect:
    """haft's own."""

    folders: Mapping[str, str] = _FOLDERS
    """The kind of record that a folder of each name holds."""
    statuses: Mapping[str, Status] = _STATUSES
    live_statuses = "active, implemented"
    """The ones to suggest for a status that is not known."""
    reports_misspelt_keys = True
    evidence_needs_decision = True
    measurement_implements = True
    """Whether evidence of the type `measurement` shows that its decision is implemented."""

    def folder_kind(self, path: str) -> str:
        """The kind of record that a file's folder holds, or ""."""
        for name in path.split("/")[1:-1]:
            if name in self.folders:
                return self.folders[name]
        return ""

    def kind(self, header: Header, path: str, folder_kind: str) -> str:
        """The kind of record, or "" for a file that holds none."""
        word = header.text("kind")
        if not word:
            # Outside haft's own folder, a file with no `kind` is in some other format.
            is_ours = path.startswith(layout.HOME + "/")
            return (folder_kind or DECISION) if is_ours else ""
        if word.lower() in _KINDS:
            return _KINDS[word.lower()]
        if meant := resembled(word, (DECISION, EVIDENCE)) or _kind_by_keys(header):
            raise RecordError(header.line("kind"), f'"{word}" is not a kind of record; did you mean {meant}?')
        return ""

    def superseded_links(self, header: Header) -> tuple[str, ...]:
        """Among a decision's links, the decisions that it supersedes."""
        return header.links("supersedes")

    def evidence_links(self, header: Header) -> tuple[str, ...]:
        """Among a decision's links, those that may be its evidence."""
        return ()

    def decision_links(self, header: Header) -> tuple[str, ...]:
        """Among the links of evidence, the decisions that it bears on."""
        return header.links("supports", "evidence_for")

    def states_problem(self, path: str) -> bool:
        """Whether a file that is read as a decision states a problem."""
        return False


def _kind_by_keys(header: Header) -> str:
    if "decision" in header.fields:
        return EVIDENCE
    if binding_keys.OWN in header.fields:
        return DECISION
    return ""
