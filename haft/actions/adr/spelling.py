"""A date and a status, as a log spells them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from haft.records import dates
from haft.records.model import Decision, Status


class Language(NamedTuple):
    label: str
    proposed: str
    accepted: str
    deprecated: str
    superseded: str
    by: str = ""
    others: str = ""
    """Further statuses that tell this language."""

    def has(self, status: str) -> bool:
        known = (self.proposed, self.accepted, self.deprecated, self.superseded, *self.others.split("|"))
        return any(word and word[:_TELLING_START] == status[:_TELLING_START] for word in known)


_TELLING_START = 8
_ENGLISH = Language("Status", "proposed", "accepted", "deprecated", "superseded", "by")
_LANGUAGES = (
    _ENGLISH,
    Language("Statut", "proposé", "accepté", "déprécié", "remplacé", "par", "acceptée|approuvé|adopté|validé|validée"),
    Language(
        "Status", "vorgeschlagen", "akzeptiert", "veraltet", "ersetzt", "durch", "angenommen|beschlossen|entschieden"
    ),
    Language("Estado", "propuesto", "aceptado", "obsoleto", "reemplazado", "por", "aceptada|aprobado|aprobada|vigente"),
    Language("Status", "proposto", "aceito", "depreciado", "substituído", "por", "aceita|aceite|aprovado|aprovada"),
    Language("Stato", "proposto", "accettato", "deprecato", "sostituito", "da", "approvato"),
    Language("Status", "voorgesteld", "geaccepteerd", "verouderd", "vervangen", "door", "aanvaard|goedgekeurd"),
    Language("Status", "föreslagen", "accepterad", "avvisad", "ersatt", "av", "godkänd|beslutad"),
    Language("Status", "foreslått", "akseptert", "avvist", "erstattet", "av", "godkjent|vedtatt"),
    Language("Status", "foreslået", "godkendt", "afvist", "erstattet", "af", "vedtaget"),
    Language("Status", "proponowany", "zaakceptowany", "odrzucony", "zastąpiony", "przez", "przyjęty|przyjęta"),
    Language("Stav", "navrženo", "přijato", "zamítnuto", "nahrazeno", "", "schváleno"),
    Language("Tila", "ehdotettu", "hyväksytty", "hylätty", "korvattu"),
    Language("Durum", "önerildi", "kabul edildi", "reddedildi", "superseded", "by", "onayland\u0131|taslak"),
    Language("Status", "diusulkan", "diterima", "ditolak", "digantikan", "oleh"),
    Language("Статус", "предложено", "принято", "устарело", "заменено", "", "принят|принята|утверждено|реализовано"),
    Language("Статус", "запропоновано", "прийнято", "відхилено", "замінено"),
    Language(
        "状态", "提议", "已接受", "已弃用", "已取代", "", "通过|已通过|完成|已完成|接受|采纳|已采纳|已批准|已实施"
    ),
    Language("狀態", "提議", "已採納", "已棄用", "已取代", "", "通過|已通過|採納"),
    Language("ステータス", "提案", "承認", "非推奨", "置き換え", "", "採用|受理|採択|決定|確定"),
    Language("상태", "제안", "승인", "폐기", "대체됨", "", "채택|수락|확정|결정됨|적용|완료"),
)
_LIKE_ENGLISH = {
    Status.ACTIVE: {"proposed", "proposal", "draft", "pending", "provisional"},
    Status.IMPLEMENTED: {
        "accepted",
        "approved",
        "implemented",
        "adopted",
        "decided",
        "active",
        "valid",
        "final",
        "agreed",
    },
    Status.DEPRECATED: {"deprecated", "obsolete", "retired"},
    Status.SUPERSEDED: {"superseded", "superceded", "replaced"},
}
"""A log's other words, such as "amended" or "rejected", say more than is meant here."""
_DATE_FORMATS = (
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日", "%Y년 %m월 %d일"),
    *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y", "%B %Y", "%Y-%m"),
)
DATE = (
    r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+][\d:]+)?|\d{4} ?[-/.年년] ?\d\d?(?: ?[-/.月월] ?\d\d?[日일]?)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|(?:\d\d?[ -])?[A-Z][a-z]{2,8}[ -](?:\d\d?, )?\d{4}(?![-/.]\d)|(?:19|20)\d{6}"
)


class Spelling:
    def __init__(self, adrs: Sequence[Decision], now: int, dated_texts: Iterable[str] = ()) -> None:
        """`dated_texts` settle whether the day or the month comes first."""
        self._now = now
        self._dates = [date for text in dated_texts for date in re.findall(DATE, text)]
        self._used = Counter((adr.status, adr.status_text) for adr in adrs if adr.status_text)
        self.language = max(_LANGUAGES, key=self._statuses_in)

    def _statuses_in(self, language: Language) -> int:
        return sum(number for (_, word), number in self._used.items() if language.has(word))

    def word(self, status: Status) -> str:
        """The log's usual word for a status, or else the usual one in its language."""
        language = self.language
        for (meant, word), _ in self._used.most_common():
            if meant is status and (word in _LIKE_ENGLISH[status] or (language is not _ENGLISH and language.has(word))):
                return word
        usual = (language.proposed, language.accepted, language.deprecated, language.superseded)
        return dict(zip(_LIKE_ENGLISH, usual, strict=True))[status]

    def status(self, example: str, status: Status, successor: str = "") -> str:
        """With the example's bullet, date, emphasis, quotes and capitals."""
        bullet = re.match(r"(?:[-*+] +(?:\[[xX]\] +)?)?", example)
        start = bullet[0] if bullet else ""
        rest = example.removeprefix(start)
        if date := re.match(rf"(?:{DATE})(?:[ :,\u2013\u2014-]*)", rest):
            start, rest = start + self.redated(date[0]), rest[date.end() :]
        marks = rest[: len(rest) - len(rest.lstrip("*_`\"'"))]
        old = re.search(r"[^\W\d_]+", rest)
        word = self.word(status)
        if old and len(old[0]) > 1 and old[0].isupper():
            word = word.upper()
        elif not old or old[0][0].isupper():
            word = word.capitalize()
        by = f"{self.language.by} {successor}".lstrip() if successor else ""
        if marks.startswith(('"', "'")):
            return f"{start}{marks[0]}{word} {by}".rstrip() + marks[0]
        return f"{start}{marks}{word}{marks[::-1]} {by}".rstrip()

    def today(self, example: str) -> str:
        """Today, in the format of the date in an example. Where that could be read in two ways, it is ISO's."""
        found = re.search(DATE, example)
        if found and re.match(r"[\d-]{10}T", found[0]):
            return dates.instant(self._now)
        formats = _formats(found[0]) if found else []
        for date in self._dates:
            formats = [each for each in formats if each in _formats(date)] or formats
        if not found or not formats or (len(formats) > 1 and not re.search("[a-z]", found[0])):
            return dates.day(self._now)
        today = datetime.fromtimestamp(self._now, UTC).strftime(formats[0])
        is_padded = re.search(r"(?<!\d)0\d", found[0]) or not re.search(r"[a-z年년]|(?<!\d)\d(?!\d)", found[0])
        return today if is_padded else re.sub(r"(?<!\d)0(?=\d)", "", today)

    def redated(self, text: str) -> str:
        return re.sub(DATE, lambda date: self.today(date[0]), text, count=1)


def _formats(date: str) -> list[str]:
    found = []
    for each in _DATE_FORMATS:
        with suppress(ValueError):
            datetime.strptime(date, each).replace(tzinfo=UTC)
            found.append(each)
    return found
