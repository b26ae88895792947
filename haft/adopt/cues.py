"""The words by which a sentence takes something or gives it up, in the languages that haft reads."""

import re

_TAKES = (
    r"us(?:e|es|ing|age of|e of)|adopt(?:s|ed|ing|ion of)?|choos(?:e|es|ing)|chosen?(?: option)?|choice of|picked|pick"
    r"|select(?:s|ed|ing|ion of)?|(?:go|going|went) (?:with|for)|opt(?:ed)? for|settled? on|decided on"
    r"|prefer|favou?ring|continue with|stick (?:with|to)|(?:re)?written (?:in|with)"
    r"|add(?:s|ed|ing)?|introduc(?:e|es|ed|ing)|leverag(?:e|es|ing)|utili[sz](?:e|es|ing)|employ|integrat(?:e|ing)"
    r"|enable|standardi[sz]e on"
    r"|(?:based|built|build|rely|relies|depends?)(?: only)? on|powered by|start with|stay (?:with|on)"
    r"|keep|upgrad(?:e|ing) to|in favou?r of|implement(?:ing)?"
    r"|verwenden|verwendung von|nutzen|setzen auf|einsatz von|utilis(?:er|ons|erons|ation d[eu])|adopter|adoptons"
    r"|choisi(?:r|ssons)?|choix d[eu]|usar(?:emos)?|usamos|uso d[eo]|utiliza(?:r|remos|mos)|adoptar|adotar|elegimos"
    r"|usare|gebruiken|использ\w+"
    r"|выбираем|выбрали|выбор"
)
_GIVES_UP = (
    r"instead of|rather than|in (?:place|lieu) of|as opposed to|replac(?:e|es|ed|ing|ement (?:of|for))|away from"
    r"|(?:migrat\w+|mov(?:e|es|ed|ing)|switch\w*|transition\w*)(?: [\w-]+){0,4}? (?:from|off)"
    r"|remov(?:e|es|ed|ing|al of)"
    r"|drop(?:s|ped|ping)?|deprecat(?:e|ing|ion of)|retir(?:e|ing)|get rid of|phase out|abandon|eliminate|discontinue"
    r"|dissolve|sunset|ditch"
    r"|avoid|ban|forbid|prohibit|reject(?:s|ed)?|stop"
    r"|anstelle von|anstatt|statt|au lieu d[eu]|plutôt que|remplacer|supprimer|en (?:lugar|vez) de|reemplazar|eliminar"
    r"|em vez de|ao invés de|substituir|remover|invece di|вместо|отказ\w* от"
)
BEFORE = re.compile(
    rf"\b(?:(?P<against>{_GIVES_UP})|(?P<takes>{_TAKES})|(?P<by>with|by|via|through|to|for|par|por|durch)"
    r"|(?P<over>over)|(?P<no>no|not|never|without|nor|neither|kein\w*|ohne|sans|pas|sin|sem|без))\b"
    r"|(?P<against_zh>不再?(?:使用|采用|引入)|而不是|而非|移除|弃用|放弃|替换|代替|取代)|(?P<takes_zh>使用|采用|选择|选用|引入|迁移到)",
    re.IGNORECASE,
)
NEGATED = re.compile(
    r"(?i)(?:\b(?:not|never|no longer|cannot|stop|avoid|against|nicht|não|не)|n['\u2019]t)\W+(?:\w+\W+){0,2}$"
)
HEDGED = re.compile(
    r"(?i)\b(?:could|may|might|would|if|unless|whether|such as|e\.g|for (?:example|instance)|like|unlike|similar"
    r"|consider(?:ed|ing)?|evaluated?|later|future|eventually|previously|currently|originally|already"
    r"|compared|versus|vs|inspired|either)\b|예:|예를|추후|향후|검토|고려|기존|诸如|例如|考虑"
)
CLAUSE_END = re.compile(r"(?i);|\b(?:because|since|but|whereas|although|which|so that|when)\b")
FILLER = re.compile(r"(?i)`[^`]*`|\([^()]*\)|\b(?:the|an?|our|its|only|both|any|all|and|or|of|as|from|v?\d[\d.x]*)\b")
NAME = re.compile(r"\b[A-Z][\w.-]*")
_IT = r"[`*_\]\"']*(?: ?v?\d[\d.x]*)?[`*_]*(?: (?:library|crate|gem|package|framework|dependency))?"
GIVEN_UP_AFTER = re.compile(
    rf"{_IT}(?: (?:is|are|was|were|will|has|have|shall|must|should)(?: be| been)?"
    r" (?:(?:not|no longer|never)(?: be)? (?:used|allowed|adopted|imported)"
    r"|removed|dropped|replaced|rejected|banned|forbidden)"
    r"|[은는을를이가]? ?(?:의존성[은을]? )?(?:대신|제거|없이|미사용|미도입|폐기|걷어"
    r"|(?:사용|도입|채택)하지 않|쓰지 않|아닌|아니라)"
    r"|에서 .{1,40}로 (?:전환|이전|교체|마이그레이션)|[을를] .{1,40}로 (?:교체|대체)"
    r"| ?(?:の代わり|ではなく|から.{1,40}移行|[をは](?:廃止|削除|やめ|使わない|(?:使用|採用)しない)))"
)
TAKEN_AFTER = re.compile(
    rf"{_IT}(?: (?:is|are|was|will|has|have|shall|must)(?: be| been)? (?:used|chosen|selected|adopted|added|our|the)\b"
    r"| (?:joins|becomes)\b"
    r"|(?: ?[+,·/와과] ?[A-Za-z][\w .-]{0,24})*[`*]*(?:[을를로]|으로| 기반\w*)? ?"
    r"(?:\S{1,8} ){0,2}(?:도입|채택|선택|사용|쓴다|전환)(?!하지)"
    r"| ?[をに].{0,12}(?:採用|使用|導入|利用|使う|移行))"
)
MEANS_AFTER = re.compile(rf"{_IT}(?:으?로|[을를] (?:통해|이용해)|で)(?![가-힣はも])")
DENIED_AFTER = re.compile(
    r"(?:사용|도입|채택)(?:[은는을를]? ?(?:안|하지)|[은는을를] (?:보류|검토))|쓰지 않|(?:使用|採用|導入)しない"
)
MOST_WORDS_BETWEEN = 2
REPLACING = re.compile(
    r"(?i)\b(?:replac|migrat|mov(?:e|ing)|switch|transition|port(?:ing)?\b|rempla|reempla|substitu|swap)"
)
