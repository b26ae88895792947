"""Pairs of files that hold the same data, and pairs that do not."""

import pytest

from haft.syntax.formats.document import read
from haft.syntax.formats.names import Format
from tests.syntax.formats.samples import SAMPLES

COSMETIC = {
    "toml": [
        ("a = 1 # one\n", "# first\n\na=1"),
        ("[a]\nb = 1\nc = 2\n", "a = { b = 1, c = 2 }\n"),
        ("[a.b]\nc = 1\n", "a . 'b' . \"\\u0063\" = 1\n"),
        ("[[a]]\nb = 1\n[a.c]\n[[a]]\n", "a = [{ b = 1, c = {} }, {},]\n"),
        ("a = { b = 1, c = 2 }", "a = {\n  b = 1, # TOML 1.1\n  c = 2,\n}"),
        ("a = [1_000, 0x10, 1.50, +inf]", "a = [1000, 16, 15e-1, inf]"),
        ("a = 'x\\y\"'", 'a = """\nx\\\\y""""'),
        ("a = 1979-05-27 07:32:00Z", "a = 1979-05-27T07:32:00.000+00:00"),
        ("a = 1 # renovate: x\n", "# renovate:   x\na = 1\n"),
    ],
    "json": [
        ('{"a":[1,2]}', '// c\n{\n  "a": [1, /* two */ 2,],\n}\n'),
        ('{"é":"/"}', '{"\\u00e9":"\\/"}'),
        ("[1.50, 1e+3]", "[1.5, 1000.0]"),
        ('{"a": "\\ud800"}', '{ "a": "\\uD800" }'),
    ],
    "yaml": [
        ("a: [x, z] # c\n", "---\na:\n  - 'x'\n\n  - z\n...\n"),
        ("a: text\n", "'a': \"text\"\n---\n"),
        ("a: ~\nb: True\nc: 0x10\n", "a:\nb: true\nc: 16\n"),
        ("a: |\n  x\n  y\n", 'a: "x\\ny\\n"\n'),
        ("a: |\n  x\n", "a: |\n      x\n\n# c\n"),
        ("a: &x {b: 1}\nc: *x\n", "a: {b: 1}\nc: {b: 1}\n"),
        ("a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}\n", "a: &y {b: 1, c: 2}\nd: {b: 1, c: 3}\n"),
        ("a: !!str 1\n", "a: '1'\n"),
        ("a: !Ref x\n", "a: !Ref 'x'\n"),
        ("a: ${{ x }} # ${{ y }}\n", "a: '${{ x }}'\n"),
        ("é: '😀 # noqa'\n", 'é: "😀 # noqa" # é\n'),
        ("", "# nothing yet\n"),
    ],
    "xml": [
        ("<a><b>1</b><c/></a>", '<?xml version="1.0"?>\n<!-- c -->\n<a>\n  <b>1</b>\n\n  <c></c> <!-- d -->\n</a>\n'),
        ("<a x='1' y='>'/>", '<a\n  y="&gt;"\n  x = "1" />'),
        ("<a>x &lt; y</a>", "<a><![CDATA[x <]]><!-- c --> &#121;</a>"),
        ("<a>\n</a>", "<a>\n\t<!-- none yet -->\n\t</a>"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a/>', "<!DOCTYPE a\n  SYSTEM 'a.dtd'>\n<a/>"),
    ],
    "hcl": [
        ('a "b" {\n  c = 1\n}\n', "# c\na b { c=1 } // d\n"),
        ("a = { b = 1, c = [2] }", 'a = {\n  "b": 1 /* x */\n  c = [\n    2,\n  ]\n}'),
        ('a = "${var.b}"', "a = (\n  var.b\n)"),
        ('a = "x ${ f( 1,2, ) } y"', 'a = "x ${f(1, 2)} y"'),
        ("a = f({b=1,c=2})", "a = f({\n  b = 1\n  c = 2\n})"),
        ('a = "é\\t"', 'a = "\\u00e9\t"'),
        ("a = <<E\n  ${b}\nE\n", "a   = <<E\n  ${b}\nE\n"),
        ("a = {for k, v in b : k => v}", "a = {\n  for k, v in b :\n  k => v\n}"),
    ],
}
MATERIAL = {
    "toml": [
        ("a = 1\nb = 2", "b = 2\na = 1"),
        ("a = 1", "a = 1.0"),
        ("a = 1", "a = '1'"),
        ("a = true", "a = 'true'"),
        ("a.b = 1", "'a.b' = 1"),
        ("a = []", "a = {}"),
        ("a = 07:32:00.1234567", "a = 07:32:00.1234568"),
        ("a = '''x\n y'''", "a = '''x\ny'''"),
        ("a = 1\n[b]\n", "[b]\na = 1\n"),
        ("a = 1", "#:schema x.json\na = 1"),
        ("a = 1 # renovate: x\nb = 1", "a = 1\nb = 1 # renovate: x"),
    ],
    "json": [
        ('{"import": 1, "require": 2}', '{"require": 2, "import": 1}'),
        ('{"a": 1, "a": 2}', '{"a": 2}'),
        ("[1]", "[1.0]"),
        ("[0.10000000000000000001]", "[0.1]"),
        ("[1e400]", "[1e401]"),
        ('["a // b", "/* c */",]', '["a ", "",]'),
        ('["a,]",]', '["a ]",]'),
    ],
    "yaml": [
        *(
            (f"a: {word}", f"a: '{word}'")
            for word in ["no", "y", "On", "010", "1.10", "0o7", "1_000", "1:30", "1e3", "2027-01-02", "~", ".inf", "<<"]
        ),
        *((f"a: {word}", f"a: '{word}'") for word in [":debug", "1,000", "tRue"]),
        ("a: 3.10", "a: 3.1"),
        ("a: 010", "a: 10"),
        ("a: yes", "a: true"),
        ("on: x", "'on': x"),
        ("1: x", "'1': x"),
        ("a: |\n  x\n", "a: |\n  x \n"),
        ("a: |\n  x\n", "a: |-\n  x\n"),
        ("a: |\n  x\n  # c\n", "a: |\n  x\n"),
        ("a: !Ref x", "a: x"),
        ("a: !A [x]", "a: !B [x]"),
        ("a: 1\n---\nb: 1", "a: 1\nb: 1"),
        ("a: &x {b: 1}\nc: {<<: *x}", "a: &x {b: 1}\nc: {'<<': *x}"),
        ("#cloud-config\na: 1", "a: 1"),
        ("#cloud-config\na: 1", "\n#cloud-config\na: 1"),
        ("a: | # noqa\n  x\n", "a: |\n  x\n"),
        ("a: <%= x %>", "a: '<%= x %>'"),
        ("# {{ if x }}\na: 1", "# {{ if y }}\na: 1"),
        ("%YAML 1.1\n---\na: no", "%YAML 1.2\n---\na: no"),
    ],
    "xml": [
        ("<a><b/><c/></a>", "<a><c/><b/></a>"),
        ("<a>x</a>", "<a> x</a>"),
        ("<a> </a>", "<a/>"),
        ("<a>&#10;<b/></a>", "<a><b/></a>"),
        ("<a>x\n<b/>\n<c/></a>", "<a>x\n<b/><c/></a>"),
        ("<a><b>x</b> <b>y</b></a>", "<a><b>x</b><b>y</b></a>"),
        ("<a xml:space='preserve'><b>\n<c/></b></a>", "<a xml:space='preserve'><b><c/></b></a>"),
        ("<a b='1'/>", "<a><b>1</b></a>"),
        ("<a/>", "<?m2e ignore?><a/>"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a/>', '<!DOCTYPE a SYSTEM "b.dtd"><a/>'),
    ],
    "hcl": [
        ("a {\n}", "a = {}"),
        ('a "b" {\n}', "a {\n  b {\n  }\n}"),
        ("a = b", 'a = "b"'),
        ("a = { b = 1 }", "a = { (b) = 1 }"),
        ("a = f({ b = 1 })", "a = f({ (b) = 1 })"),
        ("a = (1 + 2) * 3", "a = 1 + 2 * 3"),
        ("a = f(1)", "a = f(1.0)"),
        ("a = b.0", "a = b.1"),
        ('a = "x "', 'a = "x"'),
        ('a = " ${b}"', 'a = "${b}"'),
        ('a = "${b} "', 'a = "${b}"'),
        ('a = "${b} ${c}"', 'a = "${b}  ${c}"'),
        ('a = "x ${b}"', 'a = "x ${~b}"'),
        ('a = "$${b}"', 'a = "${b}"'),
        ('a = "%{ if b } x%{ endif }"', 'a = "%{ if b }x%{ endif }"'),
        ("a = <<E\n x\nE\n", "a = <<E\n  x\nE\n"),
        ("a = <<E\n x\nE\n", "a = <<-E\n x\nE\n"),
        ("a = <<E\nx\n# c\nE\n", "a = <<E\nx\nE\n"),
        ("a = f(b...)", "a = f(b)"),
        ("a {\n}", "#tfsec:ignore:x\na {\n}"),
    ],
}


def fingerprint(format, content):
    document = read(Format(format), content if isinstance(content, bytes) else content.encode())
    return document.fingerprint(document.roots)


def cases(table):
    return [(format, *pair) for format, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("format", "one", "other"), cases(COSMETIC))
def test_these_hold_the_same_data(format, one, other):
    assert fingerprint(format, one) == fingerprint(format, other)


@pytest.mark.parametrize(("format", "one", "other"), cases(MATERIAL))
def test_these_hold_different_data(format, one, other):
    assert fingerprint(format, one) != fingerprint(format, other)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_holds_the_same_data(encoding):
    for format, _, text in cases(COSMETIC):
        assert fingerprint(format, text.replace("\n", "\r\n").encode(encoding)) == fingerprint(format, text)


def test_xml_is_read_in_the_encoding_that_it_declares():
    declared = '<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>'
    assert fingerprint("xml", declared.encode("latin-1")) == fingerprint("xml", "<a>é</a>")
    assert fingerprint("xml", declared.encode("utf-8")) != fingerprint("xml", "<a>é</a>")


def test_fingerprints_stay_as_baselines_have_them():
    """If this fails, raise the algorithm's number in haft/syntax/formats/names.py."""
    assert [fingerprint(format, text) for format, text in SAMPLES.items()] == [
        "1-toml:8602eaa1054491ff85f00949f22351a3",
        "1-json:5cb47e1a96690e2e264f7c0f5615c419",
        "1-yaml:3f84ee3bf2335e9870beaf7cd3df621d",
        "1-xml:0d7d581472fd42e8097292d9d03427cd",
        "1-hcl:39b9fe08b82a67836a693f688da9bcfc",
    ]
