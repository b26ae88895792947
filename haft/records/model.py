"""The typed records. Times are whole seconds since the epoch; an expiry is the last second that is still good."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from haft.errors import HaftError
from haft.records import layout

FORMAT = 1
"""Of each file that haft writes, and of records that bind no key and have no rule."""
NEWEST_FORMAT = 2
"""Of records that bind a key or have a rule. Only `.haft/config.toml` states it."""
SIZE_LIMIT = 1 << 20
DECISION, EVIDENCE, REFRESH, GATE = "DecisionRecord", "EvidencePack", "RefreshReport", "GateResult"
PROBLEM, PORTFOLIO, NOTE, ANNEX = "ProblemCard", "SolutionPortfolio", "Note", "AdrAnnex"


class RecordError(Exception):
    """A file cannot be understood."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


class ConflictMarkers(RecordError):
    def __init__(self, line: int) -> None:
        super().__init__(line, "the file has merge conflict markers")


@contextmanager
def naming(path: str, hint: str = "Correct that first") -> Iterator[None]:
    """Have a fault in this file end the command."""
    try:
        yield
    except RecordError as error:
        raise HaftError(f"{path}:{error.line}: {error.cause}", hint) from None


class Status(StrEnum):
    ACTIVE = "active"
    IMPLEMENTED = "implemented"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"


class Verdict(StrEnum):
    """From best to worst."""

    ACCEPTED = "accepted"
    PARTIAL = "partial"
    FAILED = "failed"


class BaselineAction(StrEnum):
    """Why a baseline file was written."""

    SNAPSHOT = "snapshot"
    REVIEW = "review"
    UNBIND = "unbind"


class RefreshAction(StrEnum):
    """What a refresh record does."""

    WAIVE = "waive"
    WAIVE_BROKEN = "waive_broken"
    """It lists violations of rules, and moves no expiry."""
    RENEW = "renew"
    SUPERSEDE = "supersede"
    DEPRECATE = "deprecate"
    TAG = "tag"
    UNBIND = "unbind"
    """It only keeps a reason that no baseline entry could."""
    REMOVE_RULE = "remove_rule"
    """It only keeps the reason."""


class GateResult(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    REFORGED = "REFORGED"


class Subject(StrEnum):
    """What a rule is about."""

    IMPORT = "import"
    LAYERS = "layers"
    CALL = "call"
    TEXT = "text"
    PATTERN = "pattern"
    DEPENDENCY = "dependency"
    PATH = "path"
    VALUE = "value"


class RuleKind(StrEnum):
    """Its value is the key that it has in a header."""

    FORBID_IMPORT = "forbid_import"
    REQUIRE_IMPORT = "require_import"
    LAYERS = "layers"
    FORBID_CALL = "forbid_call"
    REQUIRE_CALL = "require_call"
    FORBID_TEXT = "forbid_text"
    REQUIRE_TEXT = "require_text"
    FORBID_PATTERN = "forbid_pattern"
    REQUIRE_PATTERN = "require_pattern"
    FORBID_DEPENDENCY = "forbid_dependency"
    REQUIRE_DEPENDENCY = "require_dependency"
    FORBID_PATH = "forbid_path"
    REQUIRE_PATH = "require_path"
    REQUIRE_VALUE = "require_value"

    @property
    def subject(self) -> Subject:
        return Subject(self.rpartition("_")[2])

    @property
    def requires(self) -> bool:
        return self.startswith("require_")

    @property
    def needs_scope(self) -> bool:
        is_about_every_file = self in {RuleKind.REQUIRE_IMPORT, RuleKind.REQUIRE_CALL}
        return is_about_every_file or self.subject in {Subject.TEXT, Subject.PATTERN}


class Value(Struct, frozen=True, gc=False, array_like=True):
    """The base of whatever is kept in the cache."""


class Claim(Value, frozen=True):
    id: str
    text: str
    verify_after: int | None = None
    test: str = ""


class Rule(Value, frozen=True):
    kind: RuleKind
    targets: tuple[str, ...]
    scope: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    minimum: str = ""
    maximum: str = ""
    equals: tuple[str, ...] = ()
    hint: str = ""
    id: str = ""
    """The one that is written, or else one that follows from the decision's id and the rule's terms."""
    line: int = 1
    file: str = ""
    """The annex that holds it, if its decision's own file does not."""

    @property
    def terms(self) -> Rule:
        """Only what decides whether it holds."""
        return replace(self, hint="", id="", line=1, file="")


class Waived(Value, frozen=True):
    """The violations of one target in one file that a waiver covers."""

    kind: RuleKind
    target: str
    path: str
    """It is "" where no file is at fault, as for a missing dependency."""
    count: int = 1
    hash: str = ""
    """The file's, by which it is known again after a move."""
    is_unchecked: bool = False
    lines: str = ""
    """A digest of each waived line, with spaces between them."""


class Evidence(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    title: str
    decisions: tuple[str, ...]
    verdict: Verdict | None = None
    level: int | None = None
    """The congruence level as stated, or None if a scoring field is missing."""
    type: str = ""
    is_measurement: bool = False
    created_at: int | None = None
    valid_until: int | None = None
    lasts_with_decision: bool = False
    claims: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    withdrawn: bool = False
    unreadable: bool = False
    """It may be a refutation, so it counts against its decision until it is corrected."""
    decision_line: int = 0
    """Where the decision is named outright. Unlike a link, such a name has to exist."""


class Redirect(Value, frozen=True):
    """A binding that stands for others: it leads through links, or names several symbols in braces."""

    written: str
    links: tuple[str, ...]
    targets: tuple[str, ...]


class Decision(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    title: str
    status: Status
    bindings: tuple[str, ...]
    named_by_file: bool = False
    """It has no `id`, so renaming its file changes its id."""
    owner: str = ""
    created_at: int | None = None
    valid_until: int | None = None
    depends_on: tuple[str, ...] = ()
    depends_on_line: int = 1
    supersedes: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    attached: tuple[str, ...] = ()
    """Ids that it names itself. Those of them that are evidence belong to it."""
    tags: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    measurements: tuple[Evidence, ...] = ()
    """The evidence that stands in the decision's own text, oldest first."""
    superseded_by: tuple[str, ...] = ()
    """Ids, or for an ADR aliases."""
    problems: tuple[str, ...] = ()
    """The ids of what it answers."""
    reversal_conditions: tuple[str, ...] = ()
    digest: str = ""
    """Of its text below the header, if that has a verdict which a gate could have passed."""
    states_problem: bool = False
    """It is checked like any decision, but what it states is a problem that other decisions answer."""
    status_text: str = ""
    """Its status as the record words it, in lower case."""
    rules: tuple[Rule, ...] = ()
    line: int | None = None
    """That of its heading, if its file is a log with several decisions."""
    last_line: int = 0
    aliases: tuple[str, ...] = ()
    """What stands for an ADR where another names it by its number or links to its file."""
    replaces: tuple[str, ...] = ()
    """The aliases of the ADRs that an ADR's own text says it supersedes."""
    is_partly_retired: bool = False
    is_about_process: bool = False
    """An ADR's title says that it is about how people work, so nobody is asked to have it watched."""
    redirects: tuple[Redirect, ...] = ()
    """The catalog fills these in, and puts their links and targets among `bindings`."""
    written: tuple[str, ...] = ()
    """With `redirects`, the bindings as the record has them."""

    @property
    def written_bindings(self) -> tuple[str, ...]:
        return self.written or self.bindings

    def as_written(self, binding: str) -> str:
        """The text in the record that one of its bindings comes from."""
        if binding in self.written_bindings:
            return binding
        return next((each.written for each in self.redirects if binding in (*each.links, *each.targets)), binding)

    @property
    def has_no_code(self) -> bool:
        return self.is_about_process and not self.bindings and not self.rules

    @property
    def adr_ids(self) -> tuple[str, str]:
        """An ADR's id without and with its folder. It has the second where the first would not be unique."""
        folder = layout.adr_id(self.path, with_folder=True)
        if not self.line:
            return layout.adr_id(self.path), folder
        own = self.id.removeprefix(f"{folder}-")
        return own, f"{folder}-{own}"

    @property
    def says_implemented(self) -> bool:
        return self.status is Status.IMPLEMENTED or bool(self.measurements)


class AdrLog(Value, frozen=True, tag_field="record"):
    """A file with a heading for each ADR."""

    decisions: tuple[Decision, ...]
    as_one: Decision | None = None
    """The whole file as one decision, which is what haft 0.1.0 took it for if it was in a folder of ADRs."""


class Annex(Value, frozen=True, tag_field="record"):
    """What haft adds to an ADR."""

    id: str
    path: str
    title: str
    adr: str
    added: Decision
    unbound: tuple[str, ...]
    removed_rules: tuple[str, ...] = ()
    adr_file: str = ""
    """Where the ADR was when the annex was written. haft 0.1.0 did not note that."""


def decision_in(record: object) -> Decision | None:
    """A decision itself, or what an annex adds to its ADR."""
    decision = record.added if isinstance(record, Annex) else record
    return decision if isinstance(decision, Decision) else None


def with_annexes(adr: Decision, annexes: Sequence[Annex]) -> Decision:
    """An ADR has several annexes where branches that each added one have met. All that any of them adds holds."""
    if not annexes:
        return adr
    added = [annex.added for annex in annexes]
    unbound = _union(annex.unbound for annex in annexes)
    own_bindings = [each for each in adr.bindings if each not in unbound]
    removed_rules = _union(annex.removed_rules for annex in annexes)
    rules: list[Rule] = []
    for annex in annexes:
        known = {(rule.id, rule.terms) for rule in rules}
        rules += [replace(rule, file=annex.path) for rule in annex.added.rules if (rule.id, rule.terms) not in known]
    return replace(
        adr,
        bindings=_union([own_bindings, *(each.bindings for each in added)]),
        owner=next((each.owner for each in added if each.owner), ""),
        valid_until=min((each.valid_until for each in added if each.valid_until is not None), default=None),
        depends_on=_union(each.depends_on for each in added),
        supersedes=_union(each.supersedes for each in added),
        related=_union(each.related for each in added),
        problems=_union(each.problems for each in added),
        attached=_union(each.attached for each in added),
        tags=_union(each.tags for each in added),
        claims=_union(each.claims for each in added),
        rules=(*(rule for rule in adr.rules if rule.id not in removed_rules), *rules),
    )


def _union[T](lists: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for each in lists for item in each))


class Refresh(Value, frozen=True, tag_field="record"):
    """Something that was done to decisions or to evidence."""

    id: str
    path: str
    title: str
    action: RefreshAction
    targets: tuple[str, ...]
    line: int = 1
    claim: str = ""
    until: int | None = None
    by: str = ""
    tags: tuple[str, ...] = ()
    owner: str = ""
    created_at: int | None = None
    reason: str = ""
    violations: tuple[Waived, ...] = ()


class Document(Value, frozen=True, tag_field="record"):
    """A record that no finding depends on, such as a note."""

    id: str
    path: str
    title: str
    kind: str
    is_live: bool = True
    created_at: int | None = None
    about: tuple[str, ...] = ()
    """The problems that it belongs to."""
    reopens: str = ""


class Gate(Value, frozen=True, tag_field="record"):
    """What the gate said of one text of a decision or a verdict file."""

    id: str
    path: str
    title: str
    target: str
    result: GateResult
    digest: str
    follows: tuple[str, ...]
    winner: str
    question: str
    answer: str
    sources: tuple[str, ...]
    open: tuple[str, ...]
    fixed: tuple[str, ...]


class Uses(Value, frozen=True):
    """What a symbol used of its file."""

    version: str
    digests: tuple[tuple[str, str], ...]
    """Each name with its digest."""
    lines: tuple[tuple[str, str], ...] = ()
    """For what a review changed, a digest from before or after with the hashes of its lines."""


class Entry(Value, frozen=True):
    """A file, or a symbol in it, as it was when recorded. With no blob, it was absent."""

    path: str
    blob: str
    hash: str = ""
    follows: tuple[str, ...] = ()
    """The baseline files whose entries for this path it replaces."""
    symbol: str = ""
    fingerprint: str = ""
    lines: str = ""
    base_lines: str = ""
    moved_from: tuple[str, str] | None = None
    """The path and symbol whose entries it carries on."""
    uses: Uses | None = None

    @property
    def is_narrow(self) -> bool:
        """Whether it covers only a symbol's own text, as all that haft 0.1.0 recorded do."""
        return bool(self.symbol and self.fingerprint) and self.uses is None


class Baseline(Value, frozen=True, tag_field="record"):
    id: str
    path: str
    action: BaselineAction
    author: str
    created_at: int | None
    reason: str
    agent: str
    """The coding agent that made it, if one did."""
    baselined: tuple[str, ...]
    """The decisions whose baseline counts as recorded once this file exists."""
    groups: tuple[tuple[tuple[str, ...], tuple[Entry, ...]], ...]
    """The entries, each listed once, with the decisions that they belong to."""


class Config(Value, frozen=True, tag_field="record"):
    format: int = FORMAT
    decision_days: int = 365
    evidence_days: int = 180
    require_gate: int | None = None
    """Decisions made from this time on have to pass the gate."""
    adr_dirs: tuple[str, ...] = ()
    recall: bool = True
    sync_push: bool = False
    sync_branch: str = ""
    sync_team_branch: str = ""
    stated: tuple[str, ...] = ()
    """The keys that the file has."""


class ParseFault(Value, frozen=True):
    """Something in a file that haft could not understand."""

    line: int
    cause: str
    fatal: bool = False
    key: str = ""
    """The key of the configuration that the line was probably meant to set."""
    is_conflict: bool = False

    @classmethod
    def of(cls, error: RecordError) -> ParseFault:
        return cls(error.line, error.cause, fatal=True, is_conflict=isinstance(error, ConflictMarkers))


Record = Decision | Annex | Evidence | Refresh | Gate | Document  # Not a `type` statement: `isinstance` takes it.


class Parsed(Value, frozen=True):
    """What one file holds. It has no content if it is not haft's, or if nothing could be made of it."""

    content: Record | Baseline | Config | AdrLog | None = None
    faults: tuple[ParseFault, ...] = ()
    unreadable_decision: str = ""
    """The id that it seems to have, if it seems to be a decision."""
    has_decision_section: bool = False
    """For an ADR. Where its path leaves a doubt, this tells it from other pages."""
    passed_over: Decision | None = None
    """A page beside ADRs, such as a template, read as if it were one. haft 0.1.0 took some of those for ADRs."""

    @property
    def decisions(self) -> tuple[Decision, ...]:
        if isinstance(self.content, AdrLog):
            return self.content.decisions
        return (self.content,) if isinstance(self.content, Decision) else ()
