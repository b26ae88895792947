"""The checks that only a reviewer can make. One that has no answer fails."""

from collections.abc import Iterator

from haft.reasoning.gate.document import key, opening_words, stated
from haft.reasoning.gate.failures import Fault
from haft.reasoning.gate.verdict import VerdictFile

_FALLACIES = {
    "Circular reasoning": "Make each step add a fact",
    "False dichotomy": "Weigh the options that were left out",
    "Hasty generalization": "Narrow the claim to what the evidence covers",
    "Appeal to authority": "Say why it works, not who says so",
    "Composition fallacy": "Show that the whole has what its parts have",
    "Affirming the consequent": "Rule out the other causes",
    "Survivorship bias": "Consider the cases in which it failed",
    "Ambiguity shift": "Give each term one meaning",
}
_QUESTIONS = {"Answers the question": "Answer the framed question", "Can be acted on": "Say who does what next"}
_CLEAR = {"clear", "none", "absent", "pass", "ok", "no", "not found", "none found"}
_FOUND = {"found", "present", "fail", "yes"}
_YES = {"yes", "pass", "ok"}
_NO = {"no", "fail"}


def fallacies(verdict: VerdictFile) -> Iterator[Fault]:
    return _reviewed(verdict, _FALLACIES, _CLEAR, _FOUND, "clear or found")


def questions(verdict: VerdictFile) -> Iterator[Fault]:
    return _reviewed(verdict, _QUESTIONS, _YES, _NO, "yes or no")


def is_winner_flagged(verdict: VerdictFile) -> bool:
    """This row is optional. Once it is answered, anything but a yes is a doubt."""
    given = (answer.text for answer in verdict.answers("Winner holds") if stated(answer.text))
    return any(opening_words(text) not in {*_YES, "not reviewed"} for text in given)


def _reviewed(
    verdict: VerdictFile, remedies: dict[str, str], good: set[str], bad: set[str], words: str
) -> Iterator[Fault]:
    for name, remedy in remedies.items():
        check, answers = key(name).replace(" ", "_"), verdict.answers(name)
        if against := next((each for each in answers if opening_words(each.text) in bad), None):
            yield Fault(check, against.number, f'the reviewer answered "{against.text}" to "{name}"', remedy)
        elif not answers or not all(opening_words(each.text) in good for each in answers):
            line = answers[0].number if answers else verdict.line_of("Review")
            yield Fault(check, line, f'"{name}" is not reviewed', f"Have a reviewer answer {words} under Review")
