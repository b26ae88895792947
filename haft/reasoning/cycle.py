"""The decision cycle: a problem, its variants, their comparison, and what a decision takes over from them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from haft.actions.plan import Plan
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries.problems import open_problems
from haft.reasoning import pareto
from haft.reasoning.pareto import Criterion, Scores
from haft.records import gohaft_text, layout
from haft.records.compose import Field
from haft.records.header import Header
from haft.records.markdown import items, prose, section_span
from haft.records.model import PORTFOLIO, PROBLEM, Decision, Document, Record, Verdict, naming
from haft.records.read import take_apart
from haft.wording import one_line


class _Part(NamedTuple):
    """A problem's record, or one that adds to it."""

    record: Document
    header: Header
    body: str

    def listed(self, key: str) -> list[dict[str, str]]:
        with naming(self.record.path):
            return self.header.mappings(key, "name")


class Problem:
    """A problem's record, with all that has been added to it in records of their own."""

    def __init__(self, workspace: Workspace, record: Document) -> None:
        def read(document: Document) -> _Part:
            return _Part(document, *take_apart(workspace.record_cache.content(document.path)))

        catalog = workspace.catalog
        added = [each for each in catalog.documents.values() if each.kind == PORTFOLIO and record.id in each.about]
        self.record = record
        self._own = read(record)
        self._all = [read(each) for each in sorted(added, key=lambda each: (each.created_at or 0, each.id))]
        self._parts = [part for part in self._all if not catalog.is_deprecated(part.record.id)]

    @classmethod
    def named(cls, workspace: Workspace, part: str) -> Problem:
        catalog = workspace.catalog
        problems = {name for name, each in catalog.documents.items() if each.kind == PROBLEM}
        record = catalog.documents[catalog.resolve_among(part, problems, "problem")]
        catalog.refuse_twins(record)
        return cls(workspace, record)

    def section(self, name: str) -> list[str]:
        span = section_span(text := prose(self._own.body, keep_unclosed=True), name)
        return items(text[span[1] : span[2]].replace("<\\!--", "<!--").replace("--\\>", "-->")) if span else []

    @cached_property
    def variants(self) -> dict[str, str]:
        """Each one's weakest link, by its name."""
        found: dict[str, str] = {}
        for part in self._parts:
            listed = [(each.get("name", ""), each.get("weakest_link", "")) for each in part.listed("variants")]
            found |= {name.strip(): link for name, link in listed or gohaft_text.variants(part.body)}
        return found

    @cached_property
    def statements(self) -> list[_Part]:
        """The later records that state criteria. Each names those before it, since clocks cannot order them."""
        found = [part for part in self._parts if part.header.fields.get("criteria")]
        return sorted(found, key=lambda part: len(part.listed("after")))

    @cached_property
    def criteria(self) -> list[Criterion]:
        listed = [each for part in (self._own, *self.statements) for each in part.listed("criteria")]
        stated = [pareto.criterion(each.get("name", "")) for each in listed]
        return list({each.name.casefold(): each for each in stated}.values())

    @cached_property
    def comparisons(self) -> list[_Part]:
        """Those that no other has replaced."""
        replaced = {each.get("name") for part in self._all for each in part.listed("supersedes")}
        return [part for part in self._parts if part.header.fields.get("scores") and part.record.id not in replaced]

    @cached_property
    def scores(self) -> Scores:
        """Those of the last comparison. They are none once a variant or a criterion has been added since."""
        rows = self.comparisons[-1].listed("scores") if self.comparisons else []
        cells = [(each.get("variant", ""), each.get("criterion", ""), each.get("value", "")) for each in rows]
        try:
            return self.table(cells)
        except HaftError:
            return {}

    def table(self, given: Iterable[tuple[str, str, str]]) -> Scores:
        """Raises HaftError unless each variant has one score on each criterion."""
        scores: Scores = {name: {} for name in self.variants}
        columns = [each.name for each in self.criteria]
        for variant, criterion, value in given:
            row, column = scores[self.variant(variant)], _one_of(criterion, columns, "criterion")
            if row.setdefault(column, number := pareto.number(value)) != number:
                raise HaftError(f'"{variant}" has two scores for {column}', "Give one")
        gaps = (f'"{name}" on {column}' for name, row in scores.items() for column in columns if column not in row)
        if named := ", ".join(islice(gaps, 6)):
            raise HaftError(f"the table is unfair, with no score for {named}", "Score every variant on every criterion")
        return scores if columns else {}

    def variant(self, part: str) -> str:
        return _one_of(part, list(self.variants), "variant")


def frame(plan: Plan, title: str, sections: dict[str, Sequence[str]], header: dict[str, Field]) -> Record:
    blocks = [f"## {name}\n\n{_section(name, texts)}" for name, texts in sections.items() if texts]
    name = layout.new_id("prob", plan.now, title)
    body = "\n\n".join(blocks).replace("<!--", "<\\!--").replace("-->", "--\\>")
    return plan.add_record(layout.PROBLEMS, name, {"status": "active", **header}, title, body)


def _section(name: str, texts: Sequence[str]) -> str:
    return "\n\n".join(map(_quoted, texts)) if name == "Signal" else "\n".join(f"- {one_line(each)}" for each in texts)


def _quoted(text: str) -> str:
    """A pasted heading or code fence would otherwise pass for one of the record's own."""
    lines = text.splitlines()
    has_markup = any(line.lstrip().startswith(("#", "```", "~~~")) for line in lines)
    return "\n".join(f"> {line}".rstrip() for line in lines) if has_markup else text


def reopen(plan: Plan, decision: Decision, reason: str) -> Record:
    """The new problem starts from what the old one asked for, and from what went wrong."""
    workspace = plan.workspace
    if again := [each.id for each in open_problems(workspace) if each.reopens == decision.id]:
        raise HaftError(
            f"it has been reopened already, as {again[0]}", f"Go on with `haft show {layout.short_id(again[0])}`"
        )
    assessment, documents = workspace.report.assessments[decision.id], workspace.catalog.documents
    old = [
        Problem(workspace, documents[name])
        for name in decision.problems
        if name in documents and documents[name].kind == PROBLEM
    ]
    against = [item for item in assessment.own.counted if item.verdict is not Verdict.ACCEPTED]
    sections: dict[str, Sequence[str]] = {
        "Signal": [reason, f"It reopens {decision.id}, which stays in force until it is superseded."],
        "Evidence": [f"{item.title} ({item.id})" for item in against],
        "Constraints": [text for each in old for text in each.section("Constraints")],
        "Acceptance": [text for each in old for text in each.section("Acceptance")]
        or [each.text for each in decision.claims],
    }
    header: dict[str, Field] = {"reopens": decision.id, "evidence": [item.id for item in assessment.own.counted]}
    header["criteria"] = [str(criterion) for each in old for criterion in each.criteria]
    return frame(plan, f"Reopened: {decision.title}", sections, header)


def explore(plan: Plan, problem: Problem, variants: Sequence[tuple[str, str]]) -> Record:
    taken = [name.casefold() for name in problem.variants]
    for name, _ in variants:
        if name.casefold() in taken:
            raise HaftError(f'there is a variant called "{name}" already', "Give it another name")
        taken.append(name.casefold())
    body = "\n\n".join(f"## {name}\n\n**Weakest link:** {link}" for name, link in variants)
    return _add(
        plan, problem, "Variants", {"variants": [{"name": name, "weakest_link": link} for name, link in variants]}, body
    )


def state_criteria(plan: Plan, problem: Problem, criteria: Sequence[Criterion]) -> Record:
    known = {each.name.casefold(): each.is_cost for each in problem.criteria}
    turned = [each.name for each in criteria if known.get(each.name.casefold(), each.is_cost) != each.is_cost]
    if turned and problem.comparisons:
        raise HaftError(
            f'"{turned[0]}" was stated the other way round, and has been scored',
            f"Withdraw the scores first, with `haft deprecate {layout.short_id(problem.comparisons[-1].record.id)}`",
        )
    header: dict[str, Field] = {
        "after": [part.record.id for part in problem.statements],
        "criteria": list(map(str, criteria)),
    }
    return _add(plan, problem, "Criteria", header, "")


def compare(plan: Plan, problem: Problem, scores: Scores) -> Record:
    rows = [
        {"variant": name, "criterion": on, "value": str(value)}
        for name, row in scores.items()
        for on, value in row.items()
    ]
    header: dict[str, Field] = {"supersedes": [part.record.id for part in problem.comparisons], "scores": rows}
    return _add(plan, problem, "Comparison", header, pareto.as_table(problem.criteria, scores))


def _add(plan: Plan, problem: Problem, what: str, header: dict[str, Field], body: str) -> Record:
    title = f"{what} for: {problem.record.title}"
    return plan.add_record(
        layout.SOLUTIONS, layout.new_id("sol", plan.now), {"problem": problem.record.id, **header}, title, body
    )


def _one_of(part: str, names: Sequence[str], noun: str) -> str:
    wanted = one_line(part).casefold()
    exact = [name for name in names if name.casefold() == wanted]
    found = exact or [name for name in names if wanted and wanted in name.casefold()]
    if len(found) != 1:
        choices = ", ".join(f'"{name}"' for name in (found or names)[:8])
        raise HaftError(
            f'"{part}" names {len(found) or "none"} of this problem\'s {noun} list',
            f"Give one of {choices}" if choices else f"State a {noun} first",
        )
    return found[0]
