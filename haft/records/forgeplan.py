"""Where Forgeplan's records differ from haft's."""

from haft.records import layout
from haft.records.dialect import Dialect
from haft.records.header import Header
from haft.records.model import DECISION, EVIDENCE, NOTE, Status

_DECISION_KINDS = ("prd", "rfc", "adr", "spec", "epic", "problem", "solution")
_KINDS = dict.fromkeys(_DECISION_KINDS, DECISION) | {"evidence": EVIDENCE, "note": NOTE}
_FOLDERS = {**Dialect.folders, "adrs": DECISION}
_STATUSES = {**Dialect.statuses, "draft": Status.ACTIVE, "active": Status.IMPLEMENTED, "stale": Status.IMPLEMENTED}


class Forgeplan(Dialect):
    root = layout.FORGEPLAN
    folders = _FOLDERS
    statuses = _STATUSES
    live_statuses = "draft, active"
    reports_misspelt_keys = False
    evidence_needs_decision = False
    measurement_implements = False  # The type is only a label there, and a draft stays a draft whatever its evidence.

    def kind(self, header: Header, path: str, folder_kind: str) -> str:
        word = header.text("kind").lower() or path.split("/")[1].removesuffix("s")
        return _KINDS.get(word, "")

    def superseded_links(self, header: Header) -> tuple[str, ...]:
        """Forgeplan writes `supersedes` links in both directions, so only its statuses tell who replaced whom."""
        return ()

    def evidence_links(self, header: Header) -> tuple[str, ...]:
        return header.links()

    def decision_links(self, header: Header) -> tuple[str, ...]:
        return header.links()

    def states_problem(self, path: str) -> bool:
        return path.startswith(f"{self.root}/problems/")
