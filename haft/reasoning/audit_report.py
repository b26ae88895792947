"""An audit as files: its report, and its section in the hypothesis."""

import os
from decimal import Decimal

from haft import writes
from haft.reasoning.audit import BIASES, Audit, Model
from haft.reasoning.fpf.files import EVIDENCE, File
from haft.records import dates, layout, splice
from haft.records.compose import scalar
from haft.report.wording import as_markdown, count
from haft.workspace.plan import Plan

MODELS = {
    Model.HYPOTHESIS: "the hypothesis model (congruence x freshness x verdict)",
    Model.DECISION: "the decision model (verdict less the congruence penalty; 0.1 once expired)",
}


def number(value: Decimal) -> str:
    return str(float(value))


def store(plan: Plan, audit: Audit, at: int, hypothesis: File | None) -> str:
    """Returns the report's path. It goes first, so that no section names a report that is not there."""
    name = f"audit-{audit.id if hypothesis else layout.slug(layout.short_id(audit.id))}-{dates.day(at)}"
    if not hypothesis:
        name += f"-{os.urandom(4).hex()}"
    path = f"{EVIDENCE if hypothesis else layout.AUDITS}/{name}.md"
    plan.write(path, _report(audit, name, at).encode(), writes.read(os.path.join(plan.workspace.repo.root, path)))
    if hypothesis:
        plan.write(
            hypothesis.path,
            splice.set_section(hypothesis.content, "Audit", _section(audit, name, at)),
            hypothesis.content,
        )
    return path


def _report(audit: Audit, name: str, at: int) -> str:
    (lower, upper), weakest = map(number, audit.interval), audit.weakest
    lines = ["---", f"id: {scalar(name)}", *["kind: AuditReport"] * (audit.model is Model.DECISION)]
    lines += [f"{audit.model}_id: {scalar(audit.id)}", f"model: {audit.model}", f"r_eff: {number(audit.r_eff)}"]
    lines += ["confidence_interval:", f"  lower: {lower}", f"  upper: {upper}", f"weakest_link: {scalar(weakest.id)}"]
    lines += [f"created: {dates.instant(at)}", "---", "", f"# Audit Report: {as_markdown(audit.title)}", ""]
    lines += [
        "## R_eff Calculation",
        "",
        f"**Final R_eff: {number(audit.r_eff)}**",
        f"**Confidence Interval: [{lower}, {upper}]**",
    ]
    lines += ["", f"Scored by {MODELS[audit.model]}.", "", "### Evidence Analysis", ""]
    lines += ["| Evidence ID | Type | CL | Base | Age | Decay | Final Score |", "|---|---|---|---|---|---|---|"]
    for row in audit.rows:
        age = "unknown" if row.age is None else f"{row.age}d"
        cells = (
            as_markdown(row.id),
            as_markdown(row.type),
            row.level,
            f"{row.base:.2f}",
            age,
            f"{row.decay:.0%}",
            number(row.score),
        )
        lines.append(f"| {' | '.join(map(str, cells))} |")
    lines += ["", "### Weakest Link Analysis", "", f"- **Weakest Evidence**: {as_markdown(weakest.id)}"]
    lines += [f"- **Score**: {number(weakest.score)}", f"- **Reason**: {as_markdown(weakest.reason)}"]
    lines += [f"- **Mitigation**: {as_markdown(weakest.mitigation)}", "", "### Dependency Tree", ""]
    tree = [
        f"{'    ' * each.depth}\u2514\u2500\u2500 depends_on: {' '.join(each.id.split())} R:{number(each.r_eff)}"
        for each in audit.tree
    ]
    lines += [f"    [{' '.join(audit.id.split())} R:{number(audit.r_eff)}]", *tree] if tree else ["No dependencies"]
    lines += ["", "### Bias Assessment", ""]
    for bias in audit.biases:
        answer = bias.answer + f" ({as_markdown(bias.note)})" * bool(bias.note)
        lines.append(
            f"- [{'x' if bias.answer == 'clear' else ' '}] {BIASES[bias.name]}: {answer}. Signal: {bias.signal}."
        )
    lines += ["", "### Risk Summary", "", summary(audit, markdown=True), *([""] * bool(audit.flags))]
    return "\n".join([*lines, *(f"- {as_markdown(flag)}" for flag in audit.flags), ""])


def _section(audit: Audit, name: str, at: int) -> str:
    lines = [
        f"**R_eff**: {number(audit.r_eff)}",
        f"**Confidence Interval**: [{', '.join(map(number, audit.interval))}]",
    ]
    lines += [f"**Audited**: {dates.instant(at)}", f"**Report**: {name}"]
    lines += [f"**Weakest Link**: {as_markdown(audit.weakest.id)} ({number(audit.weakest.score)})"]
    return "\n".join([*lines, "", "### Summary", "", summary(audit, markdown=True)])


def summary(audit: Audit, *, markdown: bool = False) -> str:
    name, reason, lift = (as_markdown(each) if markdown else each for each in (audit.weakest.id, *audit.weakest[2:]))
    rests = (
        f"R_eff is {number(audit.r_eff)} by the {audit.model} model, from {count(len(audit.rows), 'item')} of evidence."
    )
    return f"{rests} The weakest link is {name}. {reason}." + f" To raise it: {lift}." * (audit.r_eff < 1)
