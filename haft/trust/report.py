"""The assessment of every decision at one time, kept current at a cost that follows what changed."""

from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from msgspec.structs import replace

from haft.findings.finding import Finding, invalid
from haft.trust import graph
from haft.trust.case import RETIRED, Case, State
from haft.trust.dependencies import Dependencies
from haft.trust.lifecycle import NEVER, Assessment, OwnTrust, assess, own_trust
from haft.trust.score import Link, Trust


class Watch(NamedTuple):
    """How many of the live decisions are watched."""

    watched: int | None
    """None in a result that haft 0.1.0 stored."""
    live: int
    unbuilt: int = 0
    """How many have bindings or rules, and wait only to be implemented."""
    about_process: int = 0
    """How many are about how people work, and so have no code to watch."""

    @property
    def is_complete(self) -> bool:
        """Whether every decision about code is watched."""
        return (self.watched or 0) + self.about_process >= self.live

    @property
    def waits_only_for_code(self) -> bool:
        """Whether no decision that is unwatched needs a binding."""
        return 0 < self.unbuilt == self.live - (self.watched or 0)


class Report:
    def __init__(self, cases: Mapping[str, Case], unreadable: Mapping[str, int]) -> None:
        self._cases = cases
        self.at = 0
        self.assessments: dict[str, Assessment] = {}
        self.by_state: dict[State, set[str]] = {state: set() for state in State}
        self.by_trust: dict[Trust, set[str]] = {trust: set() for trust in Trust}
        """Of the live decisions."""
        self.watched: set[str] = set()
        self._unbuilt: set[str] = set()
        self._about_process: set[str] = set()
        self.dependencies = Dependencies(cases, unreadable)
        self._upstream: dict[str, Link] = {}
        self._cycles: dict[str, Finding] = {}
        self._with_findings: set[str] = set()
        self._deadlines: list[tuple[int, str]] = []
        self._due: list[tuple[int, str]] = []
        """Two heaps. An entry is out of date if the decision's assessment no longer has that time."""

    @property
    def live(self) -> int:
        return len(self.assessments) - sum(len(self.by_state[state]) for state in RETIRED)

    @property
    def unwatched(self) -> int:
        return self.live - len(self.watched)

    @property
    def watch(self) -> Watch:
        return Watch(len(self.watched), self.live, len(self._unbuilt), len(self._about_process))

    @property
    def until(self) -> int:
        """The report is sure to hold up to this second, if no file changes."""
        return self._deadlines[0][0] if self._deadlines else NEVER

    def next_due(self) -> Assessment | None:
        """The live decision with the next expiry or due date."""
        while self._due:
            time, name = self._due[0]
            if (
                (assessment := self.assessments.get(name))
                and assessment.own.next_due == time
                and not assessment.case.retired
            ):
                return assessment
            heappop(self._due)
        return None

    def findings(self) -> list[Finding]:
        return [finding for name in self._with_findings for finding in self.assessments[name].findings]

    def update(self, changed: Iterable[str], now: int) -> None:
        """Take in changed cases and the time."""
        is_earlier = now < self.at
        due = {*changed, *(self._cases if is_earlier else ())}
        self.at = now
        while self.until < now:
            due.add(heappop(self._deadlines)[1])
        fresh = {
            name: (not is_earlier and self._unchanged_own_trust(name)) or own_trust(self._cases[name], now)
            for name in sorted(due)
            if name in self._cases
        }
        # Drift alone changes no score, so it is not passed on to the decisions that depend on this one.
        rescored = self.dependencies.update(due)
        rescored.update(
            name
            for name, own in fresh.items()
            if name not in self.assessments or self.assessments[name].own.link != own.link
        )
        for name in due - fresh.keys():
            self._remove(name)
            self._upstream.pop(name, None)
        rescored = graph.reach(rescored, self.dependencies.dependents) & self._cases.keys()
        own_trusts = {
            name: fresh.get(name) or self.assessments[name].own for name in (*fresh, *rescored - fresh.keys())
        }
        for component in graph.components(rescored, self.dependencies.of):
            self._score(component, own_trusts)
        for name, own in own_trusts.items():
            self._set(name, own)
        if len(self._deadlines) + len(self._due) > 4 * len(self.assessments) + 100:
            self._deadlines = [(assessment.own.until, name) for name, assessment in self.assessments.items()]
            self._due = [
                entry for entry in ((s.own.next_due, name) for name, s in self.assessments.items()) if entry[0] != NEVER
            ]
            heapify(self._deadlines)
            heapify(self._due)

    def _unchanged_own_trust(self, name: str) -> OwnTrust | None:
        """What a decision's records gave, if nothing but its drift has changed since."""
        old = self.assessments.get(name)
        # The end of a waiver is a deadline only while it covers a violation.
        if not old or self.at > old.own.until or old.case.decision.rules:
            return None
        as_checked_before = replace(self._cases[name], findings=old.case.findings, watched=old.case.watched)
        return old.own if as_checked_before == old.case else None

    def _score(self, component: list[str], own_trusts: Mapping[str, OwnTrust]) -> None:
        """The decisions of a cycle share their weakest link, so closing a cycle can never raise a score."""
        if len(component) == 1 and not self.dependencies.has_any(name := component[0]):
            self._cycles.pop(name, None)
            self._upstream[name] = own_trusts[name].link
            return
        members = set(component)
        links = [own_trusts[name].link for name in component]
        for name in component:
            targets = self.dependencies.of(name)
            links += [self._upstream[target] for target in targets if target not in members]
            links += [Link(0, target) for target in self.dependencies.unreadable(name)]
            self._cycles.pop(name, None)
            if back := next((target for target in targets if target in members), None):
                decision = self._cases[name].decision
                cause = f"its dependency on {back} is part of a cycle"
                self._cycles[name] = invalid(decision.path, decision.depends_on_line, cause, decision=name)
        self._upstream.update(dict.fromkeys(component, min(links, key=Link.rank)))

    def _set(self, name: str, own: OwnTrust) -> None:
        old = self._remove(name)
        faults = (*self.dependencies.faults(name), *([self._cycles[name]] if name in self._cycles else ()))
        assessment = self.assessments[name] = assess(self._cases[name], own, self._upstream[name], faults, self.at)
        self.by_state[assessment.state].add(name)
        case = assessment.case
        if not case.retired:
            self.by_trust[assessment.trust].add(name)
        if case.watched:
            self.watched.add(name)
        elif (case.decision.bindings or case.decision.rules) and not case.implemented and not case.retired:
            self._unbuilt.add(name)
        elif case.decision.has_no_code and not case.retired:
            self._about_process.add(name)
        if assessment.findings:
            self._with_findings.add(name)
        if not old or old.own is not own:
            for heap, time in ((self._deadlines, own.until), (self._due, own.next_due)):
                if time != NEVER:
                    heappush(heap, (time, name))

    def _remove(self, name: str) -> Assessment | None:
        if old := self.assessments.pop(name, None):
            for names in (
                self.by_state[old.state],
                self.by_trust[old.trust],
                self.watched,
                self._unbuilt,
                self._about_process,
                self._with_findings,
            ):
                names.discard(name)
        return old
