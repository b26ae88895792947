"""How far a hypothesis or a decision can be trusted, and why no further."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.kinds import Severity
from haft.queries import record_text
from haft.reasoning import biases
from haft.reasoning.biases import BIASES, Answer, Answers, Review
from haft.reasoning.fpf import scoring
from haft.reasoning.fpf.files import File, Knowledge, Layer
from haft.reasoning.fpf.scoring import Scored
from haft.records import dates
from haft.records.model import Decision, Verdict
from haft.records.read import take_apart
from haft.trust import evidence
from haft.trust.report import Report

_OUTSIDE = re.compile(r"external|web|docs|research|paper|vendor", re.IGNORECASE)
_REJECTED = re.compile(r"(?im)^(?:#+ |[-*] |\|).*\brejected\b(?! (?:variants|alternatives))")
_DEEPEST_TREE = 8
_PLACES = Decimal("0.0001")


class Blocked(HaftError):
    """A dependency has to be audited first."""


class Model(StrEnum):
    HYPOTHESIS = "hypothesis"
    DECISION = "decision"


class Row(NamedTuple):
    id: str
    type: str
    level: int
    base: Decimal
    age: int | None
    decay: Decimal
    score: Decimal


class Weakest(NamedTuple):
    id: str
    score: Decimal
    reason: str
    mitigation: str


class Rests(NamedTuple):
    """A line of the dependency tree."""

    depth: int
    id: str
    r_eff: Decimal


class Bias(NamedTuple):
    name: str
    signal: str
    is_signalled: bool
    answer: Answer
    note: str


class Audit(NamedTuple):
    model: Model
    id: str
    title: str
    rows: list[Row]
    weakest: Weakest
    tree: list[Rests]
    biases: list[Bias]
    flags: list[str]
    reviews: Mapping[str, Review]

    @property
    def r_eff(self) -> Decimal:
        return self.weakest.score.quantize(_PLACES)

    @property
    def interval(self) -> tuple[Decimal, Decimal]:
        root = Decimal(len(self.rows)).sqrt()
        lower, upper = self.r_eff - Decimal("0.1") / root, self.r_eff + Decimal("0.05") / root
        return max(lower, Decimal(0)).quantize(_PLACES), min(upper, Decimal(1)).quantize(_PLACES)


def of_hypothesis(knowledge: Knowledge, hypothesis: File, now: int, answers: Answers) -> Audit:
    """Raises Blocked, or HaftError for a failure."""
    stated = hypothesis.text("layer")
    if hypothesis.layer is not Layer.L2 or stated.upper() not in {"", Layer.L2}:
        where = hypothesis.layer if hypothesis.layer is not Layer.L2 else f"{stated} by its header"
        raise HaftError(
            f"{hypothesis.id} is at {where}, and only a hypothesis at L2 can be audited", "See `haft hypothesis --help`"
        )
    if not re.fullmatch(r"\w[\w .+-]{0,150}", hypothesis.id):
        raise HaftError(f"the id in {hypothesis.path} cannot be part of a file's name", "Use letters, digits and -")
    files, missing = knowledge.evidence_of(hypothesis)
    if not files:
        lacking = f": {', '.join(missing)} cannot be found" if missing else ""
        raise HaftError(
            f"{hypothesis.id} has no evidence{lacking}", f"Add some with `haft hypothesis validate {hypothesis.id}`"
        )
    items = [scoring.score(file, now) for file in files]
    tree = list(_audited(knowledge, hypothesis, 1, {hypothesis.id}))
    links = [_weakest_item(min(items, key=lambda item: (item.score, item.file.id)))]
    links += [
        Weakest(each.id, each.r_eff, "The hypothesis depends on it", "Strengthen it and audit both again")
        for each in tree
        if each.depth == 1
    ]
    rows = [
        Row(i.file.id, i.file.text("source", "type") or "unknown", i.level, i.base, i.age, i.decay, i.score)
        for i in items
    ]
    flags = [f"{name} has no file, and is left out" for name in missing]
    flags += [flag for item in items for flag in item.flags]
    authors, context = {"", hypothesis.text("author")}, _context(hypothesis)
    reviews = biases.standing(knowledge.audits_of(hypothesis.id), answers, now)
    signals = _biases(
        reviews,
        outside=sum(_is_outside(file) or file.text("author") not in authors for file in files),
        alternatives=sum(_context(each) == context for each in knowledge.hypotheses) - 1 if context else 0,
        contrary=sum(item.verdict not in {None, Verdict.ACCEPTED} for item in items),
    )
    weakest = min(links, key=lambda link: link.score)
    return _with_flags(
        Audit(Model.HYPOTHESIS, hypothesis.id, hypothesis.title, rows, weakest, tree, signals, flags, reviews)
    )


def _context(hypothesis: File) -> str:
    return hypothesis.text("decision_context", "problem")


def _is_outside(item: File) -> bool:
    return bool(_OUTSIDE.search(f"{item.text('source')} {item.text('type')}"))


def of_decision(workspace: Workspace, report: Report, decision: Decision, answers: Answers) -> Audit:
    assessment = report.assessments[decision.id]
    if assessment.case.retired:
        raise HaftError(f"{decision.id} is {assessment.case.retired}", "See the live decisions with `haft list`")
    if not (counted := assessment.own.counted):
        raise HaftError(f"{decision.id} has no evidence", "Add some with `haft measure` or `haft evidence add`")
    rows = []
    for item in counted:
        age = None if item.created_at is None else max(report.at - item.created_at, 0) // dates.DAY
        value = Decimal(evidence.score(item, report.at)) / 100
        rows.append(Row(item.id, item.type or "unknown", evidence.level(item), value, age, Decimal(1), value))
    link, cause = assessment.weakest, assessment.cause()
    own = link.item.id if link.item else link.claim_id
    name = own if own and link.decision == decision.id else link.decision
    weakest = Weakest(name, Decimal(link.score) / 100, cause[0].upper() + cause[1:], link.lift() or "None is needed")
    headers = [take_apart(workspace.record_cache.content(item.path))[0] for item in counted if not item.unreadable]
    reviews = biases.standing(Knowledge(workspace).audits_of_decision(decision.id), answers, report.at)
    signals = _biases(
        reviews,
        outside=sum(header.fields.get("owner") not in (None, "", decision.owner) for header in headers),
        alternatives=len(_REJECTED.findall(record_text.body(workspace, decision))),
        contrary=sum(item.verdict is not Verdict.ACCEPTED for item in assessment.case.evidence if not item.withdrawn),
    )
    flags = [each.sentence for each in assessment.findings if each.severity is Severity.ERROR]
    tree = list(_scored(report, decision.id, 1, {decision.id}))
    return _with_flags(Audit(Model.DECISION, decision.id, decision.title, rows, weakest, tree, signals, flags, reviews))


def _audited(knowledge: Knowledge, hypothesis: File, depth: int, seen: set[str]) -> Iterator[Rests]:
    """Only the direct dependencies count. The rest are in their scores already, and are shown where they are known."""
    for name in hypothesis.names("depends_on"):
        other = knowledge.named(name)
        if depth == 1 and other is hypothesis:
            raise Blocked(f"{hypothesis.id} depends on itself", "Take that out of depends_on")
        if depth == 1 and other and other.layer is not Layer.L2:
            raise Blocked(
                f"{hypothesis.id} depends on {name}, which is at {other.layer}", "Bring that to L2, and audit it"
            )
        if (value := knowledge.audited_score(name)) is not None:
            yield Rests(depth, name, value)
            if other and name not in seen and depth < _DEEPEST_TREE:
                seen.add(name)
                yield from _audited(knowledge, other, depth + 1, seen)
        elif depth == 1:
            raise Blocked(
                f"{hypothesis.id} depends on {name}, which has no audit report with a score", f"Run `haft audit {name}`"
            )


def _scored(report: Report, name: str, depth: int, seen: set[str]) -> Iterator[Rests]:
    for other in report.dependencies.of(name):
        yield Rests(depth, other, Decimal(report.assessments[other].r_eff) / 100)
        if other not in seen and depth < _DEEPEST_TREE:
            seen.add(other)
            yield from _scored(report, other, depth + 1, seen)


def _weakest_item(item: Scored) -> Weakest:
    age = "has no date" if item.age is None else f"is {item.age} days old"
    reason = f"It is at CL{item.level} and {age}"
    if item.verdict in {Verdict.PARTIAL, Verdict.FAILED}:
        reason += f", and {'refutes' if item.verdict is Verdict.FAILED else 'weakens'} the hypothesis"
        mitigation = "Answer what it found, or give up the hypothesis"
    elif item.level < 3:
        mitigation = "Replace it with a test in this project"
    else:
        mitigation = "Repeat it" if item.decay < 1 else "None is needed"
    return Weakest(item.file.id, item.score, reason, mitigation)


def _biases(reviews: Mapping[str, Review], *, outside: int, alternatives: int, contrary: int) -> list[Bias]:
    """Each count speaks against one bias, so it is the lack of any that is a signal."""
    counts = {
        "evidence beyond the author's": outside,
        "alternatives on record": alternatives,
        "contrary evidence": contrary,
    }
    found = []
    for name, (subject, number) in zip(BIASES, counts.items(), strict=True):
        signal = f"{subject}: {number}" if number else f"no {subject}"
        found.append(Bias(name, signal, not number, reviews[name].answer, reviews[name].note))
    return found


def _with_flags(audit: Audit) -> Audit:
    flags = list(audit.flags)
    if len(audit.rows) == 1:
        flags.append("It rests on one item of evidence")
    flags += [f"{BIASES[each.name]} was found" for each in audit.biases if each.answer is Answer.FOUND]
    if unreviewed := [BIASES[each.name] for each in audit.biases if each.answer is Answer.NOT_REVIEWED]:
        flags.append(f"Not reviewed: {', '.join(unreviewed)}")
    return audit._replace(flags=flags)
