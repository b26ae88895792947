"""Current syntax that the grammars lack."""

import pytest

from haft.syntax.outline import outline


def fingerprint(source, language="python"):
    return outline(language, source.encode()).fingerprint


@pytest.mark.parametrize(
    "statement", ["import a", "import a.b as c, d", "from a import b", "from . import (a, b)", "from .a import b as c"]
)
@pytest.mark.parametrize("place", ["{}\n", "x = 1\n{}\n", "if x:\n    {}\n    y = 1\n", "if x: {}\n", "x = 1; {}\n"])
def test_lazy_is_material_and_its_spacing_is_not(statement, place):
    lazy = fingerprint(place.format(f"lazy {statement}"))
    assert lazy != fingerprint(place.format(statement))
    assert lazy != fingerprint(place.format(f"lazy {statement.replace('a', 'z', 1)}"))
    assert lazy == fingerprint(place.format(f"lazy   {statement}  # Why."))
    assert lazy == fingerprint(place.format(f"lazy \\\n  {statement}"))


def test_a_lazy_import_leaves_the_symbols_alone():
    rest = b'\ndef f():\n    return """\nlazy import a\n"""\n'
    assert outline("python", b"lazy import a" + rest).symbols == outline("python", b"import a" + rest).symbols
    assert fingerprint('a = """\nlazy import a\n"""') == fingerprint('a = "\\nlazy import a\\n"')


def test_lazy_is_still_a_name():
    assert fingerprint("from lazy import a\nraise lazy from b\n") == fingerprint(
        "from lazy  import a\nraise (lazy) from b\n"
    )
    assert fingerprint("from . lazy import a\n") == fingerprint("from .lazy import a\n")
