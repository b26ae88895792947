"""`haft decay`."""

from collections.abc import Iterator, Sequence

import click
from msgspec import Struct

from haft.cli import findings_text
from haft.cli.command import view
from haft.cli.results.scored import WeakestLinkJson, link_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.engine.workspace import Workspace
from haft.records import dates
from haft.report.json_fields import Instant, Score
from haft.trust import score
from haft.trust.decay import courses
from haft.trust.report import Report
from haft.wording import count, inert


class ScoreChangeJson(Struct, frozen=True):
    at: Instant
    r_eff: Score
    trust: score.Trust
    weakest_link: WeakestLinkJson


class ForecastJson(Struct, frozen=True):
    """A decision's score now, and what it becomes if nobody acts."""

    id: str
    title: str
    r_eff: Score
    changes: list[ScoreChangeJson]


class DecayJson(Struct, frozen=True):
    decisions: list[ForecastJson]


@view("decay", "haft decay", reads_code=False)
@click.option("--all", "show_all", is_flag=True, help="List every change, past one screen.")
def decay(session: Session, workspace: Workspace, report: Report, show_all: bool) -> Answer[DecayJson]:
    """Show what each score becomes, and when, if nobody acts."""
    terminal = session.terminal
    scored = {
        name: course for name, course in courses(report).items() if not report.assessments[name].own.link.is_blind
    }
    ahead = sorted((course[1][0], name) for name, course in scored.items() if len(course) > 1)

    def result() -> DecayJson:
        return DecayJson([_forecast_json(report, name, scored[name]) for _, name in ahead])

    def text() -> Iterator[str]:
        steps = sorted(
            (
                (time, name, scored[name][number][1].score, link)
                for _, name in ahead
                for number, (time, link) in enumerate(scored[name][1:])
            ),
            key=lambda step: step[:2],
        )
        yield terminal.paint(
            f"{count(len(ahead), 'score')} will change" if ahead else "No score is going to change", "bold"
        )
        shown = steps if show_all else steps[: (terminal.rows - 5) // 2]
        for number, (time, name, before, link) in enumerate(shown):
            change = f"{score.decimal(before)} to {score.decimal(link.score)}"
            colour = "red" if link.score < score.ADEQUATE else "yellow"
            if not number:
                yield ""
            title = findings_text.name(report.assessments[name].case.decision, terminal.columns - 29)
            yield f"  {dates.day(time)}  {terminal.paint(change, colour)}  {title}"
            yield " " * 28 + clip(link.cause(name, ahead=True), terminal.columns - 29)
        if len(shown) < len(steps):
            yield "  " + terminal.more(len(steps) - len(shown), "haft decay --all")
        lift = steps[0][3].lift(same_level=True) if steps else None
        yield from terminal.steps(("To put off the first:", inert(lift)) if lift else ("Next:", "haft score --all"))

    return Answer(result, text)


def _forecast_json(report: Report, name: str, course: Sequence[tuple[int, score.Link]]) -> ForecastJson:
    (_, present), *later = course
    changes = [
        ScoreChangeJson(dates.instant(time), link.score / 100, score.trust(link.score, is_blind=False), link_json(link))
        for time, link in later
    ]
    return ForecastJson(name, report.assessments[name].case.decision.title, present.score / 100, changes)
