"""Tells by its title a decision about how people work, which no code can break."""

import re

_PROCESS = (
    r"\b(?:record(?:ing)?|document(?:ing)?|use|using|use of|adopt|keep|write|log)(?: markdown| lightweight| our| any)* "
    r"(?:architect\w+ decisions?|(?:architect\w+ |any )?decision (?:records?|log)|adrs?$|adrs? (?:for|to)|madr)"
    r"|^(?:architect\w+ decision records?|adrs?|purpose of (?:this|the) \w+)$"
    r"|\badr (?:process|template|workflow|format$)\b|\b(?:format for|template for|manage(?: the| our)?) adrs$"
    r"|\b(?:release|review|development|contribution|decision|rfc|proposal|triage|onboarding|hiring|approval)s?[ -]"
    r"(?:process|procedure|methodology|steps|cadence|cycle|schedule|guide|guidelines|checklist|making)\b"
    r"|\b(?:code reviews?|pull requests?|merge requests?|commit messages?|conventional commits|squash merges?)\b"
    r"|\b(?:git ?(?:hub|lab)? ?flow|trunk[ -]based|git branch\w*|branching (?:strategy|model)|semantic versioning)\b"
    r"|\b(?:code of conduct|governance|meetings? (?:notes|cadence)|stand-?ups?|retrospectives?|scrum|kanban|on-?call)\b"
    r"|\b(?:pair programming|definition of done|team (?:structure|roles)|issue (?:tracker|tracking|triage))\b"
    r"|\b(?:(?:severity|issue) labels|project (?:name|licen[cs]e)|project is named|purpose and process)\b"
    r"|\b(?:deprecation (?:policy|strategy)|(?:agent|team|contributor) workflow|testing a release)\b"
    r"|\b(?:architekturentscheidungen|décisions d.architecture|decisiones de arquitectura|decisões de arquitetura)\b"
    r"|결정.{0,12}기록|adr.{0,3} (?:도입|작성)|브랜치 전략|코드 리뷰|커밋 (?:메시지|컨벤션)"
    r"|记录架构决策|架构决策记录|分支策略|代码评审|決定.{0,4}記録|ブランチ戦略|コードレビュー"
)


def is_about_process(title: str, name: str = "") -> bool:
    """`name` is that of its file, which stands in for a title that says nothing."""
    words = re.sub(r"[-_\d]+", " ", name).strip()
    return any(re.search(_PROCESS, text[:200]) for text in {title.lower(), words.lower()})
