"""Hands a verdict on: the report with its provenance, its envelope, and the trace event."""

import hashlib
import json
import os
import uuid
from collections import Counter
from typing import Any, NamedTuple

from haft import __version__
from haft.actions.plan import Plan
from haft.reasoning import envelope
from haft.reasoning.envelope import Envelope
from haft.reasoning.gate import advice, calibration
from haft.reasoning.gate.document import key
from haft.reasoning.gate.reforge import Passage, Subject
from haft.reasoning.gate.verdict import VerdictFile
from haft.records import dates, splice
from haft.records.header import quote
from haft.records.model import GateResult
from haft.wording import as_markdown, count

_OUTPUT = ".eidolons/forge/output"
# Receivers quarantine a sender that they do not know, so haft speaks as the method that it follows.
_SENDER = {"eidolon": "forge", "version": "1.10.0"}
_KIND = "reasoning-report"
_TOKEN_BUDGET = 3000
_MARKERS = ("ASSUMPTION", "GAP", "RISK", "REVERSAL-CONDITION")


class Emitted(NamedTuple):
    report: str
    sidecar: str
    trace: str
    text: str
    fields: dict[str, Any]


def emit(plan: Plan, subject: Subject, passage: Passage, request: Envelope | None, performative: str | None) -> Emitted:
    verdict, message = subject.verdict, str(uuid.uuid4())
    thread = request.thread_id if request else str(uuid.uuid4())
    text = _header(verdict, passage, thread, plan.now) + _body(subject, passage)
    content, stem = text.encode(), f"{_OUTPUT}/{_KIND}-{thread}"
    if os.path.lexists(os.path.join(plan.workspace.repo.root, f"{stem}.md")):
        stem += f"-{message[:8]}"
    digest, confidence = hashlib.sha256(content).hexdigest(), advice.confidence(verdict)
    is_idle = bool(verdict.actions) and all(key(each.text) in {"none", "no action"} for each in verdict.actions)
    open_issues = f" {count(len(passage.failures), 'issue')} open." if passage.failures else ""
    recipient = request.sender if request else envelope.Agent("human", "n/a")
    fields: dict[str, Any] = {
        "envelope_version": "2.0",
        "message_id": message,
        "thread_id": thread,
        "parent_id": request.message_id if request else None,
        "from": _SENDER,
        "to": {"eidolon": recipient.eidolon, "version": recipient.version},
        "performative": performative or ("INFORM" if is_idle else "PROPOSE"),
        "objective": f"Report on: {verdict.question or subject.title}"[:240],
        "artifact": {
            "kind": _KIND,
            "schema_version": "1.0",
            "path": f"{os.path.basename(stem)}.md",
            "sha256": digest,
            "size_bytes": len(content),
        },
        "context_delta": {
            "token_budget": _TOKEN_BUDGET,
            "tokens_used": len(text) // 4,
            "input_handles": [f"ecl://thread/{thread}/message/{request.message_id}".lower()] if request else [],
            "summary": f"{verdict.answer[:600]} Gate: {passage.result}.{open_issues}".strip(),
        },
        "constraints": {"trust_level": "standard"},
        "ise": {
            "assertion_grade": "self-attested",
            "provenance": {"methodology_version": "-".join(_SENDER.values())},
            "receiver_authorization": {"auto_route": True, "auto_merge": False, "auto_deploy": False},
        },
        "expected_response": {"performative": "ACKNOWLEDGE", "shape_hint": "envelope-only"},
        "confidence": float((confidence or 0) / 100),
        "assumptions": list(dict.fromkeys(verdict.marked("ASSUMPTION"))),
        "integrity": {"method": "sha256", "value": digest},
        "trace": {"ts": dates.instant(plan.now), "host": "haft", "model": "none", "tier": "standard"},
        "x_haft_version": __version__,
    }
    made = envelope.validate(fields)
    plan.write(f"{stem}.md", content)
    plan.write(f"{stem}.envelope.json", json.dumps(fields, indent=2).encode() + b"\n")
    events = [envelope.event(name, request, plan.now) for name in ("receive", "verify_pass") if request]
    plan.extend(envelope.trace_path(made), b"".join([*events, envelope.event("emit", made, plan.now)]))
    return Emitted(f"{stem}.md", f"{stem}.envelope.json", envelope.trace_path(made), text, fields)


def _passes(passage: Passage) -> int:
    return 2 if passage.result is GateResult.REFORGED else 1


def _header(verdict: VerdictFile, passage: Passage, thread: str, now: int) -> str:
    texts = {**_SENDER, "kind": _KIND, "status": "emitted", "created_at": dates.instant(now), "thread_id": thread}
    texts |= {"decision": verdict.answer or "No verdict is stated", "gate_result": passage.result}
    plain = {
        "hypotheses_count": len(verdict.hypotheses),
        "passes_used": _passes(passage),
        "reforged": passage.result is GateResult.REFORGED,
        "open_issues": len(passage.failures),
        "requires_checker": bool(advice.checker_categories(verdict)),
    }
    lines = [
        *(f"{name}: {quote(text)}" for name, text in texts.items()),
        *(f"{name}: {json.dumps(value)}" for name, value in plain.items()),
    ]
    if conditions := verdict.marked("REVERSAL-CONDITION"):
        lines += ["reversal_conditions:", *(f"  - {quote(each)}" for each in conditions)]
    return "\n".join(["---", *lines, "---", "", ""])


def _body(subject: Subject, passage: Passage) -> str:
    content = f"{subject.body.strip()}\n".encode()
    issues = [f"{each.dimension}: {each.message}" for each in passage.failures] + advice.flags(subject.verdict)
    if issues:
        listed = "\n".join(f"- {as_markdown(each)}" for each in issues)
        content = splice.set_section(content, "Open Issues", listed, append=True)
    return splice.set_section(content, "Provenance", _provenance(subject.verdict, passage)).decode()


def _provenance(verdict: VerdictFile, passage: Passage) -> str:
    levels, confidence = Counter(source.reliability for source in verdict.sources), advice.confidence(verdict)
    counted = calibration.factors(verdict)
    labels = zip(("Evidence", "Logic", "Constraints", "Sensitivity"), counted.values(), strict=True)
    factors = ", ".join(f"{label}: {'none' if value is None else f'{value}%'}" for label, value in labels)
    passes = _passes(passage)
    depth = key(verdict.field("deliberation depth")).partition(" ")[0] or ("simple" if passes == 1 else "standard")
    result = str(passage.result)
    if passage.result is GateResult.REFORGED:
        result += f" \u2014 fixed: {as_markdown('; '.join(passage.fixed)) or 'nothing'}"
    if passage.failures:
        result += f" ({len(passage.failures)} open)"
    spread = f"{levels['H']} high, {levels['M']} medium, {levels['L']} low"
    facts = {
        "Decision type": as_markdown(verdict.field("decision type")) or "not stated",
        "Deliberation depth": f"{depth} \u2014 {count(passes, 'pass', 'passes')} executed",
        "Evidence sources": f"{levels.total()} ({spread} reliability)",
        "Hypotheses evaluated": len(verdict.hypotheses),
        "Confidence": f"{'not scored' if confidence is None else f'{float(confidence):g}%'} ({factors})",
        "Gate result": result,
        "Markers": ", ".join(f"{verdict.count(marker)} {marker}" for marker in _MARKERS),
    }
    lines = [f"- **{name}**: {value}" for name, value in facts.items()]
    if categories := ", ".join(advice.checker_categories(verdict)):
        lines.append(f"- [CHECKER-REQUIRED] {categories}: a second person should check this before anyone acts")
    return "\n".join(lines)
