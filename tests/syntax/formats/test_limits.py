"""Files that are compared by their bytes, and why."""

import pytest

from haft.syntax.formats.document import read
from haft.syntax.formats.names import Format
from haft.syntax.formats.unread import Unread
from tests.syntax.formats.samples import document

MANY = 100_000
DEEP = 90_000
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))
UNREAD = {
    "invalid": [
        ("toml", "a = 1\na = 2"),
        *(("json", text) for text in ("", "[,]", "[1,,]", "{a: 1}", "[NaN]", "[1] /*", "1 2", "[1/**/2]")),
        ("json", '"\\' * MANY),
        ("json", "/*" + " /*" * MANY),
        ("yaml", "a: b: c"),
        ("yaml", "a: *none"),
        ("yaml", "a: &x 1\n---\nb: *x"),
        ("xml", "<a><b></a>"),
        ("xml", "<a>&none;</a>"),
        *(("hcl", text) for text in ("a = ", "a = 1 b = 2", "a = 1 +\n2", "a =\n1", "a\n{\n}", "a = {b=1 c=2}")),
        *(("hcl", text) for text in ('a = "x\ny"', "a { b = 1\n}", "a {\n b = 1 }")),
    ],
    "template": [
        ("yaml", "{{- if .Values.on }}\na: 1\n{{- end }}"),
        ("yaml", "a: {{ .Values.a }}"),
        ("json", '{"a": <%= a %>}'),
        ("toml", "{% if a %}\nb = 1\n{% endif %}"),
    ],
    "encoding": [("toml", b"a = '\xe9'"), ("yaml", "# c\ra: 1"), ("yaml", "# c\u2028a: 1"), ("json", "[]\0")],
    "size": [("json", "[" + "1," * 600_000 + "1]")],
    "values": [
        *((format, "a=[" + "1," * MANY + "]") for format in ("toml", "hcl")),
        ("hcl", "a=" + "1+" * MANY + "1"),
        ("json", "[" + "1," * MANY + "1]"),
        ("yaml", "-\n" * 2 * MANY),
        ("xml", "<a>" + "<b/>" * MANY + "</a>"),
    ],
    "nesting": [
        ("toml", "a = " + "[" * DEEP),
        ("toml", "a." * DEEP + "a = 1"),
        ("json", "[" * DEEP + "]" * DEEP),
        ("json", "[" * 90 + "]" * 90),
        ("yaml", "[" * DEEP),
        ("yaml", CHAIN),
        ("xml", "<a>" * DEEP),
        ("hcl", "a = " + "[" * 5000 + "]" * 5000),
        ("hcl", "a = " + "f(" * 5000 + ")" * 5000),
        ("hcl", "a {\n" * 100 + "}\n" * 100),
    ],
    "aliases": [
        ("yaml", LAUGHS),
        ("yaml", MERGES),
        ("yaml", "&a [*a]"),
        ("yaml", f"- &a {'x' * MANY}" + "\n- *a" * 30),
    ],
    "entities": [
        ("xml", '<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>'),
        ("xml", '<!DOCTYPE a SYSTEM "a.dtd"><a b="&x;"/>'),
    ],
    "complex_key": [("yaml", "[a]: 1")],
}


@pytest.mark.parametrize(
    ("cause", "format", "content"),
    [
        pytest.param(cause, format, content, id=f"{cause}-{format}-{number}")
        for cause, cases in UNREAD.items()
        for number, (format, content) in enumerate(cases)
    ],
)
def test_the_cause_is_given(cause, format, content):
    unread = read(Format(format), content if isinstance(content, bytes) else content.encode())
    assert isinstance(unread, Unread)
    assert unread.cause == cause


@pytest.mark.parametrize(
    ("format", "text"), [("toml", "a = 1\nb\n"), ("json", "[ // c\n?]"), ("yaml", "a: 1\n- b"), ("xml", "<a>\n</b>")]
)
def test_the_line_that_does_not_parse_is_given(format, text):
    assert document(format, text).phrase == "does not parse at line 2"


def test_an_external_dtd_is_not_read(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ATTLIST a b CDATA "default">')
    (root,) = document("xml", f'<!DOCTYPE a SYSTEM "{tmp_path}/a.dtd"><a/>').find("a")
    assert root.children == []


def test_a_yaml_tag_is_not_run(tmp_path):
    made = tmp_path / "made"
    (call,) = document("yaml", f"a: !!python/object/apply:os.mkdir [{made}]").find("a[0]")
    assert call.text == str(made)
    assert not made.exists()
