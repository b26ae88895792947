"""The actions that write hypotheses: a new one, a change of layer, and its becoming a decision."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from haft.actions.plan import Plan
from haft.errors import HaftError
from haft.reasoning.fpf import scoring
from haft.reasoning.fpf.files import EVIDENCE, KNOWLEDGE, File, Knowledge, Layer
from haft.records import dates, layout, splice
from haft.records.compose import Field, compose
from haft.records.model import Decision, Verdict, naming
from haft.records.scales import VERDICTS
from haft.wording import one_line

_BY_HAND = "Make this change by hand"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    REFINE = "refine"


class NewEvidence(NamedTuple):
    title: str
    level: int
    source: str
    verdict: str


def new(
    plan: Plan, knowledge: Knowledge, title: str, fields: dict[str, Field], depends_on: Sequence[str], body: str
) -> tuple[str, str]:
    """Returns its id and its path."""
    name = layout.new_id("hyp", plan.now, title)
    header = {"id": name, "title": title, **fields, "depends_on": [knowledge.find(part).id for part in depends_on]}
    header |= {"author": plan.email, "created": dates.instant(plan.now), "layer": Layer.L0}
    plan.write(path := f"{KNOWLEDGE}/{Layer.L0}/{name}.md", compose(header, title, body))
    return name, path


def verify(plan: Plan, hypothesis: File, outcome: Outcome, note: str) -> str:
    _require(hypothesis, Layer.L0, "verified")
    return _move(plan, hypothesis, hypothesis.content, Layer.L1, outcome, "Verification", note)


def validate(
    plan: Plan, knowledge: Knowledge, hypothesis: File, outcome: Outcome, evidence: NewEvidence | None, note: str
) -> str:
    """At L2 already, it takes further evidence."""
    if hypothesis.layer is not Layer.L2:
        _require(hypothesis, Layer.L1, "validated")
    found = [scoring.score(file, plan.now) for file in knowledge.evidence_of(hypothesis)[0]]
    if outcome is Outcome.PASS:
        verdicts = [*(each.verdict for each in found), *([VERDICTS[evidence.verdict]] if evidence else [])]
        if all(verdict is Verdict.FAILED for verdict in verdicts):
            raise HaftError(f"{hypothesis.id} has no evidence in its favour", 'Give some, with --evidence "..." --cl N')
        for name in hypothesis.names("depends_on"):
            if not (other := knowledge.named(name)) or other.layer is not Layer.L2:
                where = f"is at {other.layer}" if other else "does not exist"
                raise HaftError(f"{hypothesis.id} depends on {name}, which {where}", "Bring that to L2 first")
    listed, is_list = hypothesis.names("evidence"), not isinstance(hypothesis.header.fields.get("evidence"), dict)
    names = [each.file.id for each in found if not any(map(each.file.is_called, listed))]
    if evidence:
        names.append(name := layout.new_id("ev", plan.now, evidence.title))
        expiry = dates.days_ahead(plan.now, plan.workspace.catalog.config.evidence_days)
        header: dict[str, Field] = {"id": name, "hypothesis_id": hypothesis.id, "title": evidence.title}
        header |= {"source": evidence.source, "CL": evidence.level, "verdict": evidence.verdict, "author": plan.email}
        header |= {"created": dates.instant(plan.now), "expires": dates.expiry(expiry)}
        plan.write(f"{EVIDENCE}/{name}.md", compose(header, evidence.title, note))
    content = hypothesis.content
    if names and is_list:
        with naming(hypothesis.path, _BY_HAND):
            content = splice.add_to_list(content, "evidence", names)
    return _move(plan, hypothesis, content, Layer.L2, outcome, "Validation", note)


def _require(hypothesis: File, layer: Layer, done: str) -> None:
    if hypothesis.layer is not layer:
        hints = {
            Layer.L0: "Verify it first",
            Layer.L1: "Validate it",
            Layer.L2: "Audit it",
            Layer.INVALID: "Start a new one",
        }
        raise HaftError(
            f"{hypothesis.id} is at {hypothesis.layer}, and only one at {layer} can be {done}", hints[hypothesis.layer]
        )


def _move(plan: Plan, hypothesis: File, content: bytes, above: Layer, outcome: Outcome, step: str, note: str) -> str:
    layer = {Outcome.PASS: above, Outcome.FAIL: Layer.INVALID, Outcome.REFINE: hypothesis.layer}[outcome]
    # The older layout has the layer under `status`.
    for key in [key for key in ("layer", "status") if hypothesis.text(key) in set(Layer)] or ["layer"]:
        with naming(hypothesis.path, _BY_HAND):
            content = splice.set_value(content, key, layer)
    entry = f"- {dates.day(plan.now)}: {outcome.upper()}"
    if note:
        entry += f". {one_line(note)}"
    content = splice.set_section(content, step, entry, append=True)
    path = f"{KNOWLEDGE}/{layer}/{hypothesis.path.rpartition('/')[2]}"
    if path == hypothesis.path:
        plan.write(path, content, hypothesis.content)
    else:
        plan.write(path, content)
        plan.write(hypothesis.path, None, hypothesis.content)
    return path


def require_audited(knowledge: Knowledge, hypothesis: File) -> File:
    if hypothesis.layer is not Layer.L2 or not (audit := knowledge.newest_audit(hypothesis.id)):
        raise HaftError(f"{hypothesis.id} is not an audited hypothesis at L2", f"Run `haft audit {hypothesis.id}`")
    return audit


def decided_dependencies(plan: Plan, hypothesis: File) -> list[str]:
    """The decisions that its dependencies have become. Without them its score would rise."""
    live = [case.decision for case in plan.workspace.cases.values() if not case.retired]
    found = {name: [each.id for each in live if name in each.related] for name in hypothesis.names("depends_on")}
    if missing := [name for name, decisions in found.items() if not decisions]:
        raise HaftError(
            f"{hypothesis.id} depends on {missing[0]}, which is no decision yet",
            "Decide that first, or give --depends-on",
        )
    return [name for decisions in found.values() for name in decisions]


def carry_evidence(plan: Plan, knowledge: Knowledge, hypothesis: File, decision: Decision) -> None:
    """Copies, with their own dates. From here on the decisions' model scores them."""
    for item in (scoring.score(file, plan.now) for file in knowledge.evidence_of(hypothesis)[0]):
        file, created = item.file, item.file.time("created", "created_at") or plan.now
        expiry = file.time("expires", "valid_until", end_of_day=True)
        kind = re.sub(r"\W+", "_", file.text("source", "type").lower())[:40].strip("_")
        header: dict[str, Field] = {
            "created_at": dates.instant(created),
            "decision": decision.id,
            "verdict": item.verdict or Verdict.ACCEPTED,
            "congruence_level": item.level,
            # A measurement would make the decision count as built.
            "evidence_type": kind if kind not in {"", "measurement"} else "test",
            "valid_until": dates.expiry(
                expiry or dates.days_ahead(created, plan.workspace.catalog.config.evidence_days)
            ),
        }
        text = f"From `{file.path}`.\n\n{file.body.strip().removeprefix(f'# {file.title}').strip()}"
        plan.add_record(layout.EVIDENCE, layout.new_id("evid", plan.now), header, file.title, text.strip())
