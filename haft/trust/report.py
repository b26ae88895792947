"""The standing of every decision at one time, kept current at a cost that follows what changed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush

from haft.trust.findings import Finding
from haft.trust.lifecycle import NEVER, RETIRED, Case, Standing, State, stand


class Report:
    def __init__(self, cases: Mapping[str, Case]) -> None:
        self._cases = cases
        self.at = 0
        self.standings: dict[str, Standing] = {}
        self.counts: Counter[State] = Counter()
        self._with_findings: set[str] = set()
        self._deadlines: list[tuple[int, str]] = []

    def update(self, changed: Iterable[str], now: int) -> bool:
        """Take in changed cases and the time. Returns whether anything had to be judged again."""
        due = set(changed)
        if now < self.at:
            due.update(self._cases)
        self.at = now
        while self._deadlines and self._deadlines[0][0] < now:
            due.add(heappop(self._deadlines)[1])
        for name in due:
            self._set(name, stand(self._cases[name], now) if name in self._cases else None)
        if len(self._deadlines) > 2 * len(self.standings) + 100:
            self._deadlines = [(standing.until, name) for name, standing in self.standings.items()]
            heapify(self._deadlines)
        return bool(due)

    @property
    def live(self) -> int:
        return len(self.standings) - sum(self.counts[state] for state in RETIRED)

    def findings(self) -> list[Finding]:
        return [finding for name in self._with_findings for finding in self.standings[name].findings]

    def _set(self, name: str, standing: Standing | None) -> None:
        if old := self.standings.pop(name, None):
            self.counts[old.state] -= 1
            self._with_findings.discard(name)
        if standing:
            self.standings[name] = standing
            self.counts[standing.state] += 1
            if standing.findings:
                self._with_findings.add(name)
            if standing.until != NEVER:
                heappush(self._deadlines, (standing.until, name))
