"""What each tab of the board lists. The daemon works it out, so the board is sent only what it shows."""

import os
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT
from haft.queries import explain
from haft.queries.coverage import Coverage
from haft.queries.problems import open_problems
from haft.records import dates
from haft.records.layout import short_id
from haft.report import summary
from haft.trust import evidence, score
from haft.trust.case import State
from haft.trust.report import Report
from haft.wording import count

_MOST = 200


class Row(Struct, frozen=True):
    key: str
    tone: str
    cells: tuple[str, str, str]
    views: list[list[str]]
    """The commands whose text stands below it."""
    decision: str = ""
    drifted: str = ""
    """What `accept` is given."""
    evidence: str = ""
    claim: str = ""
    is_broken: bool = False
    """Whether a waiver is for violations of rules."""


class Sheet(Struct, frozen=True):
    """For the board alone, and no promise to scripts."""

    name: str
    headline: str
    rows: list[Row]
    has_more: bool


def sheet(workspace: Workspace, report: Report, tab: str, query: str) -> Sheet:
    words, found = query.casefold().split(), explain.findings(workspace, report)
    rows = (
        row
        for row in TABS[tab](workspace, report, found)
        if all(word in " ".join((row.key, *row.cells)).casefold() for word in words)
    )
    first = list(islice(rows, _MOST + 1))
    headline = summary.headline(found, report.watch) if report.assessments or found else "No decisions yet"
    return Sheet(os.path.basename(workspace.repo.root), headline, first[:_MOST], len(first) > _MOST)


def _attention(workspace: Workspace, report: Report, found: list[Finding]) -> Iterator[Row]:
    yield from _findings(workspace, found)
    if unwatched := report.unwatched - report.watch.about_process:
        commands = "haft baseline" if report.watch.waits_only_for_code else "haft adopt, haft bind"
        cells = "unwatched", f"{count(unwatched, 'decision is', 'decisions are')} not watched", commands
        yield Row("unwatched", "yellow", cells, [["status"]])


def _findings(workspace: Workspace, found: list[Finding]) -> Iterator[Row]:
    groups: dict[str, list[Finding]] = {}
    causes = (each for each in found if not each.caused_by)
    for each in sorted(causes, key=lambda each: (each.rank(), not each.is_drift, each.order())):
        groups.setdefault(
            each.path if each.kind in DRIFT else repr((each.identity(), each.violated and each.violated.rule)), []
        ).append(each)
    for key, group in groups.items():
        first = group[0]
        owners = list(dict.fromkeys(each.decision for each in group if each.decision in workspace.cases))
        owner, title = "", ""
        if len(owners) == 1:
            owner, title = owners[0], workspace.cases[owners[0]].decision.title
        elif owners:
            title = count(len(owners), "decision")
        tone, label = "red" if first.severity == "error" else "yellow", summary.label(first)
        views = [["show", name] for name in owners[:3]]
        if first.kind in DRIFT:
            yield Row(key, tone, (label, first.path, title), [["diff", first.path], *views], owner, first.path)
        elif first.violated:
            yield Row(key, tone, (label, summary.what(first), title), views, owner, is_broken=True)
        else:
            cells = (label, title, summary.what(first)) if title else (label, summary.what(first), "")
            yield Row(key, tone, cells, views or [["check"]], owner, "", first.evidence or "", first.claim or "")


def _decisions(_: Workspace, report: Report, __: list[Finding]) -> Iterator[Row]:
    tones = {State.STALE: "red", State.ACTIVE: "green"}
    for state in dict.fromkeys((State.STALE, State.PENDING, *State)):
        for name in sorted(report.by_state[state]):
            assessment = report.assessments[name]
            r_eff = "   -" if assessment.own.link.is_blind else score.decimal(assessment.r_eff)
            cells = state.value, assessment.case.decision.title, f"{r_eff}  {short_id(name)}"
            views, drifted = [["show", name]], ""
            if any(each.is_drift for each in assessment.findings):
                views, drifted = [*views, ["diff", name]], name
            is_broken = any(each.is_violation for each in assessment.findings)
            yield Row(name, tones.get(state, ""), cells, views, name, drifted, is_broken=is_broken)


def _problems(workspace: Workspace, _: Report, __: list[Finding]) -> Iterator[Row]:
    for each in open_problems(workspace):
        yield Row(each.id, "yellow", ("open", each.title, short_id(each.id)), [["show", each.id]])


def _evidence(_: Workspace, report: Report, __: list[Finding]) -> Iterator[Row]:
    """What counts towards a live decision, the first to expire at the top."""
    live = (each for each in report.assessments.values() if not each.case.retired)
    items = {item.id: (item, each.case.decision.id) for each in live for item in each.own.counted}
    for item, owner in sorted(items.values(), key=lambda pair: (pair[0].valid_until or 1 << 62, pair[0].id)):
        is_expired, worth = evidence.is_expired(item, report.at), evidence.score(item, report.at)
        until = f"until {dates.day(item.valid_until)}" if item.valid_until else ""
        cells = (
            "expired" if is_expired else item.verdict or "no verdict",
            item.title,
            f"{score.decimal(worth)}  {until}",
        )
        tone = "green" if worth >= score.ADEQUATE else "yellow" if worth >= score.NEEDS_REVIEW else "red"
        yield Row(item.id, tone, cells, [["show", item.id]], owner, evidence=item.id)


def _coverage(workspace: Workspace, report: Report, _: list[Finding]) -> Iterator[Row]:
    tones = {"blind": "red", "partial": "yellow", "governed": "green"}
    for each in workspace.view(Coverage).modules(report):
        remark = (
            count(each.decisions, "decision") if each.decisions else count(each.recent_commits or 0, "recent commit")
        )
        yield Row(each.path, tones[each.state], (each.state, each.path, remark), [["why", each.path]])


TABS: dict[str, Callable[[Workspace, Report, list[Finding]], Iterator[Row]]] = {
    "attention": _attention,
    "decisions": _decisions,
    "problems": _problems,
    "evidence": _evidence,
    "coverage": _coverage,
}
