"""`haft decide`."""

import os

import click
from msgspec import Struct

from haft.actions import deciding
from haft.actions.deciding import Draft
from haft.cli import advice, findings_text, recording
from haft.cli.command import Date, Text, command
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries.targets import repository_path
from haft.reasoning import choosing
from haft.reasoning.cycle import Problem
from haft.reasoning.fpf import promoting
from haft.reasoning.fpf.files import Knowledge
from haft.recall.alike import Alike, alike
from haft.records import dates, layout
from haft.records.model import Decision
from haft.wording import inert, listed, one_line
lazy from haft.actions.adr import logs, writing

_DAYS_TO_VERIFY = 30
_ALIKE_SHOWN = 3


class AlikeJson(Struct, frozen=True):
    """A live decision with a like title, or with some of the same bindings."""

    id: str
    title: str
    path: str
    like_title: bool
    same_bindings: list[str]


class DecidedJson(Struct, frozen=True):
    id: str
    path: str
    claims: list[str]
    remarks: list[str]
    written: list[str]
    watched: bool
    unwatched: list[UnwatchedJson]
    alike: list[AlikeJson]


@command("decide", 'haft decide "Cache quotes in Redis" --file src/cache.py --implemented')
@click.argument("title", type=Text())
@click.option(
    "--file",
    "files",
    multiple=True,
    metavar="BINDING",
    help="A file, directory, glob, file#Symbol or file#key that it governs.",
)
@click.option("--implemented", is_flag=True, help="The code is in place: record its baseline too.")
@click.option("--reason", type=Text(), help="Why. It becomes the record's text.")
@click.option("--valid-until", type=Date(end_of_day=True), help="When to look at it again. Default: in 365 days.")
@click.option("--depends-on", multiple=True, metavar="ID", help="A decision that this one rests on.")
@click.option("--reversal", multiple=True, type=Text(), help="Something that would undo it.")
@click.option("--counter-argument", "against", type=Text(), help="The strongest case against it.")
@click.option("--hypothesis", metavar="ID", help="The audited hypothesis that it comes from. Its evidence is kept.")
@click.option("--problem", "part", metavar="ID", help="The problem that it answers. Its criteria become claims.")
@click.option("--variant", type=Text(), help="The problem's variant that is chosen. Default: the title.")
@click.option(
    "--rejected", multiple=True, nargs=2, type=Text(), metavar="VARIANT REASON", help="Why another variant lost."
)
@click.option("--verify-after", type=Date(end_of_day=True), help="When those claims fall due. Default: in 30 days.")
@click.option("--adr", "as_adr", is_flag=True, help="Write it as the next ADR of the repository's log.")
@click.option("--adr-log", metavar="PATH", help="The same, in this log: its folder, or its one file.")
def decide(
    session: Session,
    title: str,
    files: tuple[str, ...],
    implemented: bool,
    reason: str | None,
    valid_until: int | None,
    depends_on: tuple[str, ...],
    reversal: tuple[str, ...],
    against: str | None,
    hypothesis: str | None,
    part: str | None,
    variant: str | None,
    rejected: tuple[tuple[str, str], ...],
    verify_after: int | None,
    as_adr: bool,
    adr_log: str | None,
) -> Answer[DecidedJson]:
    """Record a decision."""
    if not part and (variant or rejected or verify_after):
        raise HaftError("--variant, --rejected and --verify-after are about a problem", "Name it with --problem")
    as_adr = as_adr or adr_log is not None
    if part and not against:
        if as_adr:
            _log(session, session.workspace(), adr_log)  # No answer should be typed in vain.
        against = _ask_for_counter_argument(session, part, title, variant, rejected)
    plan = recording.start(session)
    workspace = plan.workspace
    log = _log(session, workspace, adr_log) if as_adr else None
    bindings = [deciding.binding_from(workspace, session.directory, file) for file in files]
    draft = Draft(title.strip(), bindings, implemented, valid_until, list(depends_on), reason or "")
    remarks, reopens = [], ""
    if hypothesis:
        knowledge = Knowledge(workspace)
        origin = knowledge.find(hypothesis, repository_path(workspace.repo.root, session.directory, hypothesis))
        audit = promoting.require_audited(knowledge, origin)
        draft.depends_on = draft.depends_on or promoting.decided_dependencies(plan, origin)
        draft.sections.append(f"From the hypothesis `{origin.path}`, audited in `{audit.path}`.")
        draft.related.append(origin.id)
    if part:
        problem = Problem.named(workspace, part)
        choice = choosing.choose(problem, title, variant, rejected)
        due = verify_after or dates.days_ahead(plan.now, _DAYS_TO_VERIFY)
        draft.problem, reopens = problem.record.id, problem.record.reopens
        draft.sections += choice.sections
        draft.claims = {**dict.fromkeys(choice.standing_claims), **dict.fromkeys(choice.due_claims, due)}
        if choice.warning:
            remarks.append(choice.warning)
        if not against:
            remarks.append("What is the strongest case against it? Write that into the record")
    if part or against:
        draft.sections.append(f"## Strongest counter-argument\n\n{against or 'None was given.'}")
    if reversal:
        draft.sections += ["## Reversal Conditions", *(f"[REVERSAL-CONDITION] {one_line(each)}" for each in reversal)]
    decision = writing.decide(plan, draft, log) if log else deciding.decide(plan, draft)
    if hypothesis:
        promoting.carry_evidence(plan, knowledge, origin, decision)
    handle = advice.handle(decision.id)
    lines = [
        f"Recorded {findings_text.name(decision, session.terminal.columns - 10)}",
        *(f"  {inert(each)}" for each in remarks),
    ]
    lines += _adr_lines(session.terminal, workspace, decision)
    lines += recording.unmatched(session, plan, decision.bindings)
    others = alike(workspace, decision)
    lines += _alike_lines(session.terminal, others)
    steps = []
    if reopens in workspace.cases and not workspace.cases[reopens].retired:
        steps.append(("Retire the old:", f'haft supersede {advice.handle(reopens)} --by {handle} --reason "..."'))
    elif others and others[0].has_like_title:
        old = advice.handle(others[0].decision.id)
        steps.append(("If it replaces that:", f'haft supersede {old} --by {handle} --reason "..."'))
    steps.append(("Add a rule:", f"haft rule add {handle} KIND TARGET"))
    claims = [claim.id for claim in decision.claims]
    unwatched = unwatched_json(plan)
    others_json = [AlikeJson(each.id, each.title, each.path, is_like, same) for each, is_like, same in others]
    result = DecidedJson(decision.id, decision.path, claims, remarks, plan.paths, not unwatched, unwatched, others_json)
    return recording.finish(session, plan, result, lines, *steps)


def _log(session: Session, workspace: Workspace, given: str | None) -> logs.Log:
    place = None if given is None else repository_path(workspace.repo.root, session.directory, given)
    return logs.choose(workspace, place)


def _adr_lines(terminal: Terminal, workspace: Workspace, decision: Decision) -> list[str]:
    if layout.is_adr(decision.path):
        status = inert(decision.status_text) or "accepted"
        return [f"  It is {status}, in {terminal.path(decision.path)}"]
    places = list(logs.logs(workspace)) if workspace.adrs.paths else []
    if len(places) == 1:
        return [f"  With --adr, it would have been the next ADR in {terminal.path(places[0]) or '.'}"]
    return []


def _alike_lines(terminal: Terminal, others: list[Alike]) -> list[str]:
    lines = []
    for other in others[:_ALIKE_SHOWN]:
        shared = listed([terminal.path(binding) for binding in other.bindings], 1)
        start = f"  It shares {shared} with " if shared else "  Its title is like that of "
        lines.append(start + findings_text.name(other.decision, terminal.columns - len(start) - 1))
    return lines


def _ask_for_counter_argument(
    session: Session, part: str, title: str, variant: str | None, rejected: tuple[tuple[str, str], ...]
) -> str:
    """Call this before taking the lock. It checks the other options first, so that no answer is typed in vain."""
    if not session.terminal.is_present or session.wants_json:
        return ""
    session.need_caller()
    choosing.choose(Problem.named(session.workspace(), part), title, variant, rejected)
    try:
        answer: str = (
            click.prompt("The strongest case against it", default="", show_default=False) if os.isatty(0) else ""
        )
    except click.Abort:
        raise KeyboardInterrupt from None
    return answer.strip()
