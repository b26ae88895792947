"""An audit as files: its report, and its section in the hypothesis."""

import os
import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from haft import writes
from haft.actions.plan import Plan
from haft.reasoning import biases
from haft.reasoning.audit import Audit, Model, Row
from haft.reasoning.fpf.files import EVIDENCE, File
from haft.records import dates, layout, splice
from haft.records.compose import scalar
from haft.records.markdown import prose, section_span
from haft.records.model import naming
from haft.records.read import take_apart
from haft.wording import as_markdown, count, one_line

_MODELS = {
    Model.HYPOTHESIS: "the hypothesis model (congruence x freshness x verdict)",
    Model.DECISION: "the decision model (verdict less the congruence penalty; 0.1 once expired)",
}


def number(value: Decimal) -> str:
    return str(float(value))


def store(plan: Plan, audit: Audit, at: int, hypothesis: File | None) -> str:
    """Returns the report's path. It goes first, so that no section names a report that is not there."""
    name = f"audit-{audit.id if hypothesis else layout.slug(layout.random_end(audit.id) or audit.id)}-{dates.day(at)}"
    if not hypothesis:
        name += f"-{os.urandom(4).hex()}"
    path = f"{EVIDENCE if hypothesis else layout.AUDITS}/{name}.md"
    old = writes.read(os.path.join(plan.workspace.repo.root, path))
    with naming(path, "Correct that, or move the report away"):
        added = _added_by_hand(old) if old else ""
    plan.write(path, (_report(audit, name, at) + added).encode(), old)
    if hypothesis:
        edited = splice.set_section(hypothesis.content, "Audit", _section(audit, name, at))
        plan.write(hypothesis.path, edited, hypothesis.content)
    return path


def _added_by_hand(report: bytes) -> str:
    """What the day's earlier report has outside the section that an audit writes."""
    body = take_apart(report)[1]
    if span := section_span(prose(body), "R_eff Calculation"):
        body = f"{body[span[2] :].strip()}\n\n{body[: span[0]].strip()}"
    text = re.sub(r"(?m)^# Audit Report\b.*", "", body).strip()
    if not text:
        return ""
    return f"\n{text}\n" if text.startswith("## ") else f"\n## Notes\n\n{text}\n"


def _report(audit: Audit, name: str, at: int) -> str:
    (lower, upper), weakest = map(number, audit.interval), audit.weakest
    kind = "kind: AuditReport\n" if audit.model is Model.DECISION else ""
    revisions = ", ".join(f"{bias}: {review.revision}" for bias, review in audit.reviews.items())
    answers = [biases.line(each.name, audit.reviews[each.name], each.signal, dates.day(at)) for each in audit.biases]
    report = f"""---
id: {scalar(name)}
{kind}{audit.model}_id: {scalar(audit.id)}
model: {audit.model}
r_eff: {number(audit.r_eff)}
confidence_interval:
  lower: {lower}
  upper: {upper}
weakest_link: {scalar(weakest.id)}
times_answered: {{{revisions}}}
created: {dates.instant(at)}
---

# Audit Report: {as_markdown(audit.title)}

## R_eff Calculation

**Final R_eff: {number(audit.r_eff)}**
**Confidence Interval: [{lower}, {upper}]**

Scored by {_MODELS[audit.model]}.

### Evidence Analysis

| Evidence ID | Type | CL | Base | Age | Decay | Final Score |
|---|---|---|---|---|---|---|
{_lines(map(_row, audit.rows))}

### Weakest Link Analysis

- **Weakest Evidence**: {as_markdown(weakest.id)}
- **Score**: {number(weakest.score)}
- **Reason**: {as_markdown(weakest.reason)}
- **Mitigation**: {as_markdown(weakest.mitigation)}

### Dependency Tree

{_tree(audit)}

### Bias Assessment

{_lines(answers)}

### Risk Summary

{summary(audit, as_markdown)}

{_lines(f"- {as_markdown(flag)}" for flag in audit.flags)}"""
    return report.rstrip("\n") + "\n"


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(lines)


def _row(row: Row) -> str:
    about = f"{as_markdown(row.id)} | {as_markdown(row.type)} | {row.level}"
    age = "unknown" if row.age is None else f"{row.age}d"
    return f"| {about} | {row.base:.2f} | {age} | {row.decay:.0%} | {number(row.score)} |"


def _tree(audit: Audit) -> str:
    if not audit.tree:
        return "No dependencies"
    lines = [f"    [{one_line(audit.id)} R:{number(audit.r_eff)}]"]
    for each in audit.tree:
        lines.append(f"{'    ' * each.depth}\u2514\u2500\u2500 depends_on: {one_line(each.id)} R:{number(each.r_eff)}")
    return _lines(lines)


def _section(audit: Audit, name: str, at: int) -> str:
    return f"""**R_eff**: {number(audit.r_eff)}
**Confidence Interval**: [{", ".join(map(number, audit.interval))}]
**Audited**: {dates.instant(at)}
**Report**: {name}
**Weakest Link**: {as_markdown(audit.weakest.id)} ({number(audit.weakest.score)})

### Summary

{summary(audit, as_markdown)}"""


def summary(audit: Audit, escape: Callable[[str], str] = str) -> str:
    weakest, items = audit.weakest, count(len(audit.rows), "item")
    text = f"R_eff is {number(audit.r_eff)} by the {audit.model} model, from {items} of evidence."
    text += f" The weakest link is {escape(weakest.id)}. {escape(weakest.reason)}."
    return f"{text} To raise it: {escape(weakest.mitigation)}." if audit.r_eff < 1 else text
