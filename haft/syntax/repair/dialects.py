"""How each language with braces is cut into statements."""

from haft.syntax.repair.dialect import LINE_COMMENT, MACRO, QUOTED, Container, Dialect, Placeholder

# A member that has no type before its name, such as a constructor.
_METHODS = [Placeholder(b"", b"(", b");"), Placeholder(b"", b"(", b"){}")]
_TYPED = [Placeholder(b"a", b"", b";"), *_METHODS, Placeholder(b"a", b"(", b");")]
_CLASS = [b"class A {\n%b\n}\n"]

C = Dialect(
    tokens=rb"(?P<directive>^[ \t]*#(?:/\*(?s:.*?)\*/|//(?:\\\n|.)*|" + QUOTED + rb"|\\\n|.)*+)"
    rb"|(?P<comment>//(?:\\\n|.)*|\\\n)"
    rb"""|(?P<string>(?:u8|[uUL])?R"(?P<tag>[^\s()\\]*)\((?s:.*?)\)(?P=tag)"|\b\d\w*(?:'\w+)+|""" + QUOTED + b")",
    containers=[
        Container(rb"(?<!using )\b(?P<keyword>namespace)\b[^=]* \{\}$"),
        Container(rb'\b(?P<keyword>extern) "" \{\}$'),
        Container(
            rb"(?<!enum )\b(?P<keyword>class|struct|union)(?: " + MACRO + rb" \(\))*(?: \w+| ::| \[\]| <>)*"
            rb"(?: : .*)? \{\}$",
            [b"struct A {\n%b\n};\n"],
        ),
    ],
    placeholders=_TYPED,
    has_macros=True,
)

CSHARP = Dialect(
    tokens=rb"(?P<directive>^[ \t]*#.*)|" + LINE_COMMENT + rb'|(?P<string>(?P<quotes>"{3,})(?s:.*?)(?P=quotes)'
    rb'|@\$?"(?:""|[^"])*+"|' + QUOTED + b")",
    containers=[
        Container(rb"\b(?P<keyword>namespace) [\w. ]+ \{\}$"),
        Container(rb"^[^=:]*?\b(?P<keyword>class|struct|interface|record(?! class| struct)) \w+[^=]* \{\}$", _CLASS),
    ],
    placeholders=_TYPED,
)

JAVA = Dialect(
    tokens=LINE_COMMENT + rb'|(?P<string>"""(?:\\(?s:.)|[^\\])*?"""|' + QUOTED + b")",
    containers=[
        Container(rb"@ interface \w+ \{\}$", [b"@interface A {\n%b\n}\n"]),
        Container(rb"^[^=]*\b(?P<keyword>enum) \w+[^=]* \{\}$", [b"enum A {\n%b\n}\n", *_CLASS]),
        Container(rb"^[^=]*\b(?P<keyword>class|interface|record) \w+[^=]* \{\}$", _CLASS),
    ],
    placeholders=_TYPED,
)

GO = Dialect(
    tokens=LINE_COMMENT + rb"|(?P<string>`[^`]*`|" + QUOTED + rb")|(?P<unclosed_string>`)",
    containers=[
        Container(rb"^const \(\)$", [b"const (\n%b\n)\n"]),
        Container(rb"^var \(\)$", [b"var (\n%b\n)\n"]),
        Container(rb"^type \(\)$", [b"type (\n%b\n)\n"]),
        Container(rb"^(?!func|var)[^=]* interface \{\}$", [b"type A interface {\n%b\n}\n"]),
    ],
    placeholders=[Placeholder(b"func", b"(", b")"), Placeholder(b"", b"=", b"a"), *_METHODS],
    keywords=b"func type var const",
    starts=rb"[\w\x80-\xff]",
    ends_at_line_break=True,
    ends_at_brace=False,
)

RUST = Dialect(
    tokens=LINE_COMMENT + rb'|(?P<string>\b[bc]?r(?P<hashes>#*)"(?s:.*?)"(?P=hashes)|"(?:\\(?s:.)|[^"\\])*+"'
    rb"""|'(?:\\.[^'\n]*|[^'\\\n]|[\x80-\xff]+)')|(?P<unclosed_string>")""",
    containers=[
        Container(
            rb"^(?:# (?:! )?\[\] |pub (?:\(\) )?|unsafe |const |auto )*"
            rb'(?P<keyword>impl|trait|mod|extern(?= (?:"" )?\{)) .*\{\}$'
        )
    ],
    placeholders=[Placeholder(b"fn", b"(", b");")],
    keywords=b"fn const static mut type struct enum union trait mod impl macro_rules async unsafe extern",
)

_INTERFACE = [b"interface A {\n%b\n}\n"]
_OBJECT = [b"a = {\n%b\n}\n"]
# A slash after one of these starts a regular expression, and is no division.
_REGEX = rb"(?:(?<=[(,=:\[!&|?;+{])|(?<==>)|(?<=\breturn))\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n\[])++/"

JAVASCRIPT = Dialect(
    # The text of an element may hold an address, or an apostrophe.
    tokens=rb"(?P<address>\bhttps?://)|(?P<comment>//.*|\A#!.*)|(?P<template>`)|(?P<apostrophe>(?<=[a-z])'(?=[a-z]+ ))"
    rb"|(?P<string>" + QUOTED + b"|" + _REGEX + b")",
    containers=[
        Container(rb"(?<!\. )\b(?P<keyword>class)\b(?! [:=(])[^=]* \{\}$", _CLASS),
        Container(rb"^(?:\w+ )*(?P<keyword>interface) [\w$]+[^=]* \{\}$", _INTERFACE),
        Container(rb'^(?:\w+ )*(?:(?P<keyword>namespace|module) [\w$". ]+|declare global) \{\}$'),
        Container(rb"^(?:if \(\)|try)(?: .*\b(?:else|finally|catch|(?:if|catch) \(\)))? \{\}$"),
        Container(rb"^(?:export )?(?P<keyword>const|let|var) [\w$]+ (?:: [^=]* )?= \{\}$", _OBJECT, b","),
        Container(rb"^(?:export default|(?:module \. )?exports(?: \. [\w$]+)? =) \{\}$", _OBJECT, b","),
    ],
    placeholders=[Placeholder(b"let", b"=", b"a;"), *_METHODS, Placeholder(b"", b"(", b"){},")],
    keywords=b"function class const let var type interface enum namespace",
    starts=rb"[\w$\x80-\xff@#]",
    ends_at_line_break=True,
)
