"""The MCP tools. Each is one command, or a few that belong together, and its docstring is what the agent reads."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from pydantic import BaseModel, Field

from haft.agents.calling import Caller
from haft.agents.paging import page, page_of_diffs, short
from haft.errors import HaftError
from haft.records.topics import is_about_process
from haft.report import summary
from haft.trust.report import Watch

type Data = dict[str, Any]
Id = Annotated[str, Field(description="An id, or any part of one that is unique")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before")]
Date = Annotated[str | None, Field(description="YYYY-MM-DD")]
Criteria = Annotated[tuple[str, ...], Field(description='Each ends in ":min" or ":max", such as "latency:min"')]
Bias = Annotated[str | None, Field(description='"clear: why" or "found: why". Left out, it is not reviewed')]

_FINDINGS_IN_STATUS = 5
_RULE_KINDS = "forbid- or require- with import, call, text, pattern, dependency or path; require-value; layers"


class Variant(BaseModel):
    name: str
    weakest_link: str


class Score(BaseModel):
    variant: str
    criterion: str
    value: float


def _with_watch_warning(data: Data) -> Data:
    """An agent would take an empty list of findings for an all-clear, also where nothing is watched."""
    counts = data.get("summary", data)
    if counts["watched"]:
        return data
    warning = summary.watched_with_hint(Watch(0, counts["unwatched"]))
    return {**data, "warnings": [*data.get("warnings", ()), warning]}


class Reading:
    def __init__(self, caller: Caller) -> None:
        self._run = caller.run

    def haft_status(self) -> Data:
        """States, trust, coverage, open problems, and the most pressing findings."""
        data = self._run("status")
        result: Data = short(_with_watch_warning({**data, "findings": data["findings"][:_FINDINGS_IN_STATUS]}))
        return result

    def haft_check(self, since: str | None = None, offset: Offset = 0) -> Data:
        """What is broken, drifted, expired or due. Call it after editing. `since` is a git ref to compare with."""
        return page(_with_watch_warning(self._run("check", since=since)), "findings", offset)

    def haft_why(self, paths: Annotated[list[str], Field(min_length=1)], offset: Offset = 0) -> Data:
        """The decisions and rules that govern some paths, and what would undo each. Call it before editing."""
        return page(self._run("why", *paths), "decisions", offset)

    def haft_show(self, id: Id, offset: Offset = 0) -> Data:
        """One decision, problem or other record, with its text, claims, evidence and history."""
        return page(self._run("show", id), "body", offset)

    def haft_diff(self, targets: tuple[str, ...] = (), offset: Offset = 0) -> Data:
        """How the code differs from its baselines. `targets` are decision ids or paths; the default is all."""
        return page_of_diffs(_with_watch_warning(self._run("diff", *targets)), offset)

    def haft_recall(self, text: str) -> Data:
        """Decisions related to a sentence, from all the user's repositories. Copy no other project's text into this."""
        return page(self._run("recall", text), "results")


class Writing:
    def __init__(self, caller: Caller) -> None:
        self._run, self._root = caller.run, caller.root

    def haft_frame(
        self,
        title: str,
        signal: str,
        constraints: tuple[str, ...] = (),
        acceptance: tuple[str, ...] = (),
        criteria: Criteria = (),
    ) -> Data:
        """Record a problem: what was observed, what must hold, and how one will know that it is solved."""
        data = self._run(
            "frame", title, signal=signal, constraint=constraints, acceptance=acceptance, criterion=criteria
        )
        # What an agent reads goes to its provider, so the user's other projects come only through haft_recall.
        root = self._root()
        here = [each for each in data["related"] if each["root"] == root]
        return {**data, "related": here, "related_in_other_repositories": len(data["related"]) - len(here)}

    def haft_explore(self, problem: Id, variants: Annotated[list[Variant], Field(min_length=1)]) -> Data:
        """Record ways to solve a problem, each with what is most likely to break it."""
        return self._run("explore", problem, variant=[(each.name, each.weakest_link) for each in variants])

    def haft_compare(self, problem: Id, criteria: Criteria = (), scores: tuple[Score, ...] = ()) -> Data:
        """State criteria in one call. In a later one, score every variant on each of them, and get the Pareto front."""
        cells = [(each.variant, each.criterion, f"{Decimal(str(each.value)).normalize():f}") for each in scores]
        return self._run("compare", problem, criterion=criteria, score=cells)

    def haft_decide(
        self,
        title: str,
        reason: str,
        files: Annotated[tuple[str, ...], Field(description="Files, directories, globs, file#Symbol or file#key")] = (),
        implemented: bool = False,
        problem: str | None = None,
        variant: Annotated[str | None, Field(description="The problem's variant that is chosen")] = None,
        counter_argument: Annotated[str | None, Field(description="The strongest case against it")] = None,
        hypothesis: Annotated[str | None, Field(description="The audited hypothesis that it comes from")] = None,
        reversal_conditions: tuple[str, ...] = (),
        depends_on: tuple[str, ...] = (),
        rejected: Annotated[tuple[tuple[str, str], ...], Field(description="Each is a variant, and why it lost")] = (),
        valid_until: Date = None,
        adr: Annotated[bool | str, Field(description="Write the next ADR. Of several logs, give its path")] = False,
    ) -> Data:
        """Record a decision that the user agrees to. With `problem`, its rejected variants and criteria carry over."""
        if problem and not counter_argument:
            raise HaftError("a decision on a problem needs `counter_argument`", "Give the strongest case against it")
        about = {"problem": problem, "variant": variant, "counter_argument": counter_argument, "hypothesis": hypothesis}
        return self._run(
            "decide",
            title,
            reason=reason,
            file=files,
            implemented=implemented,
            reversal=reversal_conditions,
            depends_on=depends_on,
            rejected=rejected,
            valid_until=valid_until,
            adr=adr is True,
            adr_log=adr if isinstance(adr, str) else None,
            **about,
        )

    def haft_note(self, title: str, reason: str | None = None) -> Data:
        """Record a small decision in one line."""
        return self._run("note", title, reason=reason)

    def haft_baseline(self, id: Id, files: tuple[str, ...] = ()) -> Data:
        """Say that a decision is built: bind any further `files`, and snapshot its code. It clears no drift."""
        written = self._run("bind", id, *files)["written"] if files else []
        data = self._run("baseline", id)
        return {**data, "written": written + data["written"]}

    def haft_rule(
        self,
        action: Literal["unwatched", "try", "add"],
        id: str | None = None,
        kind: Annotated[str | None, Field(description=_RULE_KINDS)] = None,
        targets: Annotated[tuple[str, ...], Field(description="A value is file#Symbol or file#key")] = (),
        within: tuple[str, ...] = (),
        outside: tuple[str, ...] = (),
        allow: tuple[str, ...] = (),
        min: str | None = None,
        max: str | None = None,
        equals: tuple[str, ...] = (),
        hint: str | None = None,
        offset: Offset = 0,
    ) -> Data:
        """List the unwatched decisions, try a rule for one, or add a rule that the user agrees to."""
        if action == "unwatched":
            listed = self._run("list", state="unwatched")["decisions"]
            about_code = [each for each in listed if not is_about_process(each["title"], each["id"])]
            decisions = [{"id": each["id"], "title": each["title"]} for each in about_code]
            return page({"decisions": decisions}, "decisions", offset)
        if not (id and kind and targets):
            raise HaftError(f"{action} needs `id`, `kind` and `targets`", "Give a decision's id, and the rule")
        terms = {"in": within, "except": outside, "allow": allow, "min": min, "max": max, "equals": equals}
        data = self._run("rule add", id, kind, *targets, hint=hint, dry_run=action == "try", **terms)
        # To ask for the next page of `add` is harmless, since a rule is never added twice.
        return page(data, "findings", offset)

    def haft_measure(
        self, id: Id, verdict: Literal["accepted", "partial", "failed"], note: str, claim: str | None = None
    ) -> Data:
        """Record how a decision, or one of its claims, turned out. `note` says what was really run and seen."""
        return self._run("measure", id, verdict=verdict, note=note, claim=claim)

    def haft_accept(self, targets: Annotated[list[str], Field(min_length=1)], reason: str, ctx: Context) -> Data:
        """Accept drift, having read the diff. Give paths or decision ids. It never clears a broken rule."""
        client = ctx.session.client_params
        return self._run(
            "accept", *targets, reason=reason, agent=(client and client.client_info.name[:80].strip()) or "mcp"
        )

    def haft_settle(
        self,
        action: Literal["reopen", "supersede", "deprecate", "waive"],
        id: Id,
        reason: str,
        by: str | None = None,
        until: Date = None,
        claim: str | None = None,
    ) -> Data:
        """Reopen a decision as a problem, supersede it `by` another, deprecate it, or waive an expiry `until` a day."""
        return self._run(action, id, reason=reason, by=by, until=until, claim=claim)

    def haft_hypothesis(
        self,
        action: Literal["new", "verify", "validate", "list"],
        subject: Annotated[str | None, Field(description="For new its title, and else its id")] = None,
        verdict: Literal["pass", "fail", "refine"] | None = None,
        evidence: Annotated[str | None, Field(description="For validate: what was found")] = None,
        congruence_level: Annotated[int | None, Field(ge=0, le=3, description="3 is from this very project")] = None,
        context: Annotated[str | None, Field(description="For new: the question that it answers")] = None,
        depends_on: tuple[str, ...] = (),
        offset: Offset = 0,
    ) -> Data:
        """Take a conjecture from L0, through verify to L1, and through validate with evidence to L2."""
        if action != "list" and not subject:
            raise HaftError(f"{action} needs `subject`", "Give a title for new, and else a hypothesis's id")
        given = {"verdict": verdict, "evidence": evidence, "cl": congruence_level, "context": context}
        data = self._run(f"hypothesis {action}", *filter(None, [subject]), depends_on=depends_on, **given)
        return page(data, "hypotheses", offset) if action == "list" else data

    def haft_audit(self, id: Id, pet_idea: Bias = None, nih: Bias = None, confirmation: Bias = None) -> Data:
        """Compute R_eff and its interval for a hypothesis at L2 or a decision, and write the report."""
        return self._run("audit", id, pet_idea=pet_idea, nih=nih, confirmation=confirmation)

    def haft_gate(
        self,
        action: Literal["template", "draft", "gate", "emit"],
        target: Annotated[str | None, Field(description="A decision's id, or a verdict file")] = None,
    ) -> Data:
        """Get a verdict's template, check a draft freely, run the gate (it allows one revision), or emit the report."""
        if action != "template" and not target:
            raise HaftError(f"{action} needs `target`", "Give a decision's id, or a verdict file")
        command = "emit" if action == "emit" else "gate"
        return self._run(command, *filter(None, [target]), template=action == "template", draft=action == "draft")
