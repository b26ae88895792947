"""What a sentence says of something that it names: that it is taken, that it is given up, or neither."""

import re
from enum import Enum, auto

lazy from haft.adopt import cues


class Stance(Enum):
    FOR = auto()
    MEANS = auto()
    """Something is done with it."""
    AGAINST = auto()
    DOUBTFUL = auto()
    """It is an example, a possibility or a comparison, or is negated in some other way."""
    NONE = auto()


def stance(sentence: str, start: int, end: int) -> Stance:
    """On what stands at a span of a sentence."""
    before = cues.CLAUSE_END.split(sentence[:start])
    if cues.GIVEN_UP_AFTER.match(sentence, end):
        return Stance.DOUBTFUL if cues.HEDGED.search(before[-1]) else Stance.AGAINST
    found = _by_what_precedes(before[-1])
    if cues.HEDGED.search(before[-1]) or (
        len(before) > 1 and found is not Stance.AGAINST and _gives_a_reason(sentence[:start])
    ):
        return Stance.DOUBTFUL
    if cues.DENIED_AFTER.search(sentence, end, end + 40):
        return Stance.DOUBTFUL
    if found in {Stance.NONE, Stance.MEANS} and cues.TAKEN_AFTER.match(sentence, end):
        return Stance.FOR
    if found is Stance.NONE and cues.MEANS_AFTER.match(sentence, end):
        return Stance.MEANS
    return found


def _gives_a_reason(before: str) -> bool:
    return bool(re.search(r"(?i)\b(?:because|since|although|whereas|when)\b[^;]*$", before))


def _by_what_precedes(clause: str) -> Stance:
    found = list(cues.BEFORE.finditer(clause))
    if not found:
        return Stance.NONE
    cue, earlier = found[-1], found[:-1]
    between = cues.NAME.sub("", cues.FILLER.sub("", clause[cue.end() :]))
    is_near = len(re.findall(r"[\w-]+", between)) <= cues.MOST_WORDS_BETWEEN
    is_negated = bool(cues.NEGATED.search(clause[: cue.start()]))
    follows_a_refusal = bool(earlier) and (earlier[-1].lastgroup or "").startswith("against")
    match cue.lastgroup:
        case "against" | "against_zh":
            return Stance.AGAINST if is_near and not is_negated else Stance.DOUBTFUL
        case "takes" | "takes_zh":
            is_refused = is_negated or (follows_a_refusal and not clause[earlier[-1].end() : cue.start()].strip())
            if is_refused:
                return Stance.AGAINST if is_near else Stance.DOUBTFUL
            return Stance.FOR if is_near else Stance.NONE
        case "over" if is_near and (earlier or cues.NAME.search(clause)):
            return Stance.AGAINST if any(each["takes"] for each in earlier) else Stance.DOUBTFUL
        case "no":
            return Stance.DOUBTFUL
        case "by":
            return _after_a_preposition(cue[0].lower(), clause[: cue.start()], earlier, is_near=is_near)
    return Stance.NONE


def _after_a_preposition(word: str, before: str, earlier: list[re.Match[str]], *, is_near: bool) -> Stance:
    """ "Replace A with B" and "move to B" take B. "Parse with B" does too, unless it is denied."""
    if any(each["no"] for each in earlier) or cues.NEGATED.search(before):
        return Stance.DOUBTFUL
    if not is_near or word == "for":
        return Stance.NONE
    if cues.REPLACING.search(before):
        return Stance.FOR
    return Stance.NONE if word == "to" else Stance.MEANS
