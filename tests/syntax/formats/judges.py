"""Seeded changes to data files, and parsers other than haft's own that say whether one changed the data."""

import re
import tomllib

import hcl2
import msgspec
import yaml
from lxml import etree

from haft.syntax.formats import keys
from haft.syntax.formats.changes import changes
from haft.syntax.formats.document import Document, read
from haft.syntax.formats.names import Format

_CHARACTERS = "01xyE.-_ \t\n\"'\\#:,=<>/&*![]{}$é"
_COMMENTED = {Format.JSON: "// {}", Format.XML: "<!-- {} -->"}


def mutate(text, format, random):
    """The text with one small edit, which may well leave it invalid or its data as it was."""
    lines = text.split("\n")
    row, at = random.randrange(len(lines)), random.randrange(len(text))
    line = lines[row]
    word = random.choice(list(re.finditer(r"""["']?[\w.-]+["']?""", text)) or [re.match("", text)])

    def with_lines(*new, replacing=1):
        return "\n".join([*lines[:row], *new, *lines[row + replacing :]])

    def with_word(new):
        return text[: word.start()] + new + text[word.end() :]

    edits = [
        lambda: text[:at] + text[at + 1 :],
        lambda: text[:at] + random.choice(_CHARACTERS) + text[at:],
        lambda: text[:at] + random.choice(_CHARACTERS) + text[at + 1 :],
        lambda: text[:at] + random.choice(" \n") + text[at:],
        with_lines,
        lambda: with_lines(line, line),
        lambda: with_lines(*lines[row : row + 2][::-1], replacing=2),
        lambda: with_lines(" ".join(lines[row : row + 2]), replacing=2),
        lambda: with_lines("  " + line),
        lambda: with_lines(line.removeprefix("  ")),
        lambda: with_lines(line + " "),
        lambda: with_lines(_COMMENTED.get(format, "# {}").format(line)),
        lambda: with_word(word[0].strip("\"'")),
        lambda: with_word(f'"{word[0]}"'),
        lambda: with_word(word[0].swapcase()),
        lambda: with_word(random.choice(["0{}", "{}0", "{}.0", "-{}", "[{}]"]).format(word[0])),
        lambda: with_word(random.choice(["no", "null", "true", "010", '""', "[]", "{}"])),
    ]
    return random.choice(edits)()


class _Loader(yaml.SafeLoader):
    """The parser that is written in Python, which shares no code with libyaml."""


def _tagged(loader, tag, node):
    construct = {"scalar": loader.construct_scalar, "sequence": loader.construct_sequence}
    return tag, construct.get(node.id, loader.construct_mapping)(node)


_Loader.add_multi_constructor("!", _tagged)


def _yaml(text):
    documents = [each for each in yaml.load_all(text, _Loader) if each is not None]
    return documents[0] if len(documents) == 1 else documents


def _xml(text):
    parser = etree.XMLParser(remove_comments=True, resolve_entities=False, no_network=True, encoding="utf-8")
    return _element(etree.fromstring(text.encode(), parser))


def _element(element):
    texts = [element.text or "", *(child.tail or "" for child in element)]
    # No parser knows, without a schema, that an element holds no text. Then its whitespace is taken for layout.
    texts = texts if "".join(texts).strip(" \t\n") else []
    if element.tag is etree.PI:
        return element.target, "".join(texts).rstrip()
    return element.tag, sorted(element.attrib.items()), texts, [_element(child) for child in element]


def _hcl(text):
    return _plain_hcl(hcl2.loads(text + "\n", serialization_options=hcl2.SerializationOptions(with_comments=False)))


def _plain_hcl(value):
    """python-hcl2 keeps the quotes around a label or a key, which are no part of it."""
    if isinstance(value, dict):
        return [(str(name).strip('"'), _plain_hcl(inner)) for name, inner in value.items()]
    if isinstance(value, list):
        return tuple(map(_plain_hcl, value))
    return value


_JUDGES = {
    Format.TOML: tomllib.loads,
    Format.JSON: msgspec.json.decode,
    Format.YAML: _yaml,
    Format.XML: _xml,
    Format.HCL: _hcl,
}


def data(format, text):
    """None if the judge refuses the text."""
    try:
        return _JUDGES[format](text)
    except Exception:
        return None


def differ(old, new):
    """Unlike `!=`, this tells 1 from 1.0 and from true, and sees the order of keys."""
    return repr(old) != repr(new)


def changed_key(old, new):
    """The longest key under which two judged versions differ, as far as both are mappings with text for keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            if isinstance(name, str) and differ(old.get(name, ...), new.get(name, ...)):
                return (name, *changed_key(old.get(name), new.get(name)))
    return ()


def miss(before, text, old_data, new_data):
    """What haft fails to see of a change of data, or None."""
    after = read(before.format, text.encode())
    if not isinstance(after, Document):
        return None
    if before.fingerprint(before.roots) == after.fingerprint(after.roots):
        return "called cosmetic"
    if not changes(before, after)[0]:
        return "no key is named"
    if before.format in {Format.TOML, Format.JSON, Format.YAML}:
        key = keys.spell(changed_key(old_data, new_data))
        if before.fingerprint(before.find(key)) == after.fingerprint(after.find(key)):
            return f"called cosmetic for {key}"
    return None
