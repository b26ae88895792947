"""The words of ADRs in the languages that haft reads. Each row has a language's words, with `|` between them."""

from haft.records.model import Status


def _words(*rows: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys("|".join(rows).split("|")))


STATUS_LABELS = _words(
    "status|adr status|decision status|current status|status history|status log|state|lifecycle",
    "statut|état|etat|estado|estatus|situação|stato|estat|zustand|stav|stan|tila|durum|állapot|státusz|stare",
    "статус|состояние|стан|κατάσταση|trạng thái|状态|狀態|ステータス|状態|ステイタス|상태|وضعیت|الحالة|สถานะ",
)
DATE_LABELS = _words(
    "date|decision date|date decided|decided on|decided|creation date|date created|created|created at|created on",
    "datum|fecha|data|dato|päivämäärä|tarih|дата|ngày|tanggal|日期|日付|作成日|날짜|작성일|일자|تاریخ|revdate",
)
DECISION_LABELS = _words(
    "decisions|decision|décision|decisión|decisão|decisione|decisió|entscheidung|beslissing|besluit|beslut|beslutning",
    "decyzja|rozhodnutí|päätös|karar|döntés|decizie|решение|рішення|keputusan|quyết định|决策|决定|決策|決定|결정",
)
OTHER_ENGLISH_LABELS = _words(
    "context|consequences|rationale|motivation|summary|problem|background|options|alternatives|why|proposal",
    "abstract|overview|reason|solution|approach|introduction|goals|links|notes|references|scope|rules",
    "supersedes|author|authors|deciders|owner|tags|description|details|design|plan|outcome|implementation|risks",
)
COMMON_ENGLISH = frozenset(
    _words("the|and|of|to|is|are|we|with|that|for|this|it|be|not|will|use|by|from|or|should|must|our|each|every")
)

_ACCEPTED = _words(
    "accepted|approved|implemented|adopted|decided|active|amended|done|valid|final|finalized|finalised|agreed",
    "completed|complete|current|ratified|confirmed|enacted|effective|shipped|delivered|released|applied|locked|built",
    "in force|in effect|in use|in production|partially implemented|partly implemented|partially accepted",
    "accepté|acceptée|approuvé|approuvée|adopté|adoptée|validé|validée|décidé|implémenté|terminé|actif|en vigueur",
    "akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|gültig|aktiv",
    "aceptado|aceptada|aprobado|aprobada|implementado|implementada|vigente|decidido|activo|activa",
    "aceito|aceita|aceite|aprovado|aprovada|concluído|finalizado|ativo|accettato|accettata|approvato|approvata",
    "geaccepteerd|aanvaard|goedgekeurd|accepterad|godkänd|beslutad|akseptert|godkjent|vedtatt|godkendt|vedtaget",
    "zaakceptowany|zaakceptowana|zaakceptowano|zaakceptowane|przyjęty|przyjęta|přijato|schváleno|hyväksytty",
    "kabul edildi|onayland\u0131|elfogadva|diterima|принято|принят|принята|утверждено|реализовано|прийнято",
    "通过|已通过|完成|已完成|接受|已接受|采纳|已采纳|已批准|已实施|已实现|已决定|通過|已通過|採納|已採納",
    "承認|採用|受理|採択|決定|確定|승인|채택|수락|확정|결정됨|적용|완료",
)
_PENDING_IN_ENGLISH = _words(
    "proposed|proposal|proposing|draft|pending|open|wip|in|under|deferred|on|provisional|implementable|implementing",
    "discussing|discussion|review|rfc|planned|postponed|undecided|new|submitted|experimental|tentative",
    "work in progress|not yet decided|not decided|to be decided|tbd",
)
_PENDING = _words(
    *_PENDING_IN_ENGLISH,
    "proposé|proposée|proposition|brouillon|en cours|en discussion|en attente",
    "vorgeschlagen|vorschlag|entwurf|offen|propuesto|propuesta|borrador|pendiente|en revisión",
    "proposto|proposta|rascunho|pendente|em discussão|bozza|voorgesteld|föreslagen|foreslått|foreslået|utkast",
    "proponowany|proponowana|zaproponowano|navrženo|ehdotettu|önerildi|taslak|diusulkan",
    "предложено|предложен|черновик|на рассмотрении|запропоновано",
    "提议|提議|提案|草案|草稿|讨论|待定|検討中|下書き|ドラフト|保留|承認待ち|제안|초안|검토|보류|승인 대기",
)
_DEPRECATED_IN_ENGLISH = _words(
    "rejected|reverted|deprecated|withdrawn|abandoned|obsolete|obsoleted|retired|declined|cancelled|canceled|archived",
    "revoked|rescinded|reversed|dropped|discarded|outdated|inactive|not accepted|not adopted|no longer valid",
    "no longer applies|no longer applicable|no longer in effect|decided against",
)
_DEPRECATED = _words(
    *_DEPRECATED_IN_ENGLISH,
    "rejeté|rejetée|refusé|refusée|déprécié|dépréciée|obsolète|abandonné|abandonnée|annulé|annulée",
    "abgelehnt|verworfen|veraltet|zurückgezogen|rechazado|rechazada|obsoleto|obsoleta|deprecado|deprecada|descartado",
    "rejeitado|rejeitada|depreciado|depreciada|descontinuado|rifiutato|rifiutata|deprecato|deprecata",
    "afgewezen|verworpen|verouderd|avvisad|avvist|afvist|odrzucony|odrzucona|zamítnuto|hylätty|reddedildi|ditolak",
    "отклонено|отклонен|отклонён|устарело|устарел|отменено|відхилено",
    "弃用|已弃用|废弃|已废弃|拒绝|已拒绝|否决|已否决|棄用|已棄用|已廢棄|已拒絕",
    "却下|棄却|廃止|非推奨|不採用|폐기|거부|기각|반려|철회",
)
_SUPERSEDED = _words(
    "superseded|superceded|replaced",
    "remplacé|remplacée|ersetzt|abgelöst|überholt|reemplazado|reemplazada|sustituido|sustituida|superado|superada",
    "substituído|substituída|substituido|sostituito|sostituita|vervangen|ersatt|erstattet|zastąpiony|zastąpiona",
    "nahrazeno|korvattu|digantikan|заменено|заменен|заменён|замінено",
    "已取代|被取代|已被取代|已替代|被替代|已被替代|置き換え|置換|대체됨|대체",
)
STATUSES = {
    **dict.fromkeys(_ACCEPTED, Status.IMPLEMENTED),
    **dict.fromkeys(_PENDING, Status.ACTIVE),
    **dict.fromkeys(_DEPRECATED, Status.DEPRECATED),
    **dict.fromkeys(_SUPERSEDED, Status.SUPERSEDED),
}
ENGLISH_STATUSES = (*_PENDING_IN_ENGLISH, *_DEPRECATED_IN_ENGLISH)
"""Those of an ADR that is not in force, and has no successor."""
PLAIN_STATUSES = _words(
    "accepted|approved|proposed|draft|rejected|deprecated|superseded|superceded|withdrawn|obsolete|retired|reverted"
)
"""These are taken for a status even with no label before them."""

SUPERSEDED_BY = _words(
    "superseded by|superceded by|replaced by|obsoleted by|remplacé par|remplacée par|ersetzt durch|abgelöst durch",
    "reemplazado por|reemplazada por|sustituido por|substituído por|substituída por|sostituito da|vervangen door",
)
SUPERSEDES = _words("supersedes|supercedes|replaces|obsoletes|remplace|ersetzt|reemplaza a|reemplaza|substitui")
IN_PART_ELSEWHERE = _words("partiellement|en partie|teilweise|parcialmente|parzialmente|частично|部分|一部|부분|일부")
