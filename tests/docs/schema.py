"""Writes docs/schema.json from the commands' result types: `python -m tests.docs.schema`.

msgspec's schemas say what a type would accept. This one says what haft prints, which is narrower.
"""

import inspect
import json
from typing import TypeAliasType, Union, get_args, get_origin

import click
import msgspec
from msgspec.inspect import StructType, multi_type_info
from msgspec.structs import astuple, fields

from haft.cli import main
from haft.cli.commands import ALIASES, MODULES
from haft.cli.commands.gate import PassageJson
from haft.cli.failure import ErrorJson
from haft.cli.session import Answer
from tests.sandbox import PROJECT

FILE = PROJECT / "docs/schema.json"
_HEAD = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "$comment": "Generated from the commands' result types by `python -m tests.docs.schema`. Do not edit it.",
    "title": "What haft prints with --json",
    "description": "Validate against the entry of the command, such as #/$defs/check or #/$defs/evidence.add, "
    "or against #/$defs/Error. Entries with a capital are shared shapes. `written` lists the files that a command "
    "wrote. A later release may add a field or a value; it renames, removes and retypes none.",
}
_REF = "#/$defs/"
_RENAMED = {"FlatFinding": "Finding", "ViewsRow": "Repo", "Listing": "Repos", "RowsRow": "BoardRow"}
_EXTENDED = {"Decision", "Evidence", "Breakdown", "Passage", "Repo"}
"""Commands add fields to these, so each allows more fields unless the place that refers to it forbids them."""
_DOCUMENTED_FOR_USERS = ("haft.cli.", "haft.findings.flat", "haft.repos.views", "haft.board.")
"""Docstrings from other modules are about the code, and stay out of the schema."""


def schema():
    results = {"--version": [main.VersionJson]} | {name: _result_types(each) for name, each in _commands()}
    structs = _structs_within([ErrorJson, PassageJson, *(kind for kinds in results.values() for kind in kinds)])
    references, components = msgspec.json.schema_components(structs)
    reference_to = dict(zip(structs, references, strict=True))

    shapes = {}
    for name, component in components.items():
        del component["title"]
        public_name = _public_name(name)
        assert public_name not in shapes, f"two types are called {public_name}"
        shapes[public_name] = component
        if "enum" in component:
            component.pop("description", None)
    for struct, reference in reference_to.items():
        name = _public_name(reference["$ref"].removeprefix(_REF))
        _narrow(shapes[name], struct, is_closed=name not in _EXTENDED)

    entries = {name: _entry(name, [reference_to[kind] for kind in kinds]) for name, kinds in results.items()}
    scalars = {}
    entries, shapes = _linked([entries, shapes], scalars)
    definitions = entries | dict(sorted((shapes | scalars).items()))
    return json.dumps({**_HEAD, "$defs": definitions}, indent=2) + "\n"


def _commands():
    main.load(*MODULES.values())
    for name in MODULES:
        command = main.root.commands[name]
        if isinstance(command, click.Group):
            yield from ((f"{name}.{word}", inner) for word, inner in command.commands.items())
        else:
            yield name, command


def _result_types(command):
    """The Structs in a return annotation such as `Answer[A | B] | Reply`."""
    returned = inspect.get_annotations(inspect.unwrap(command.callback))["return"]
    answers = [each for each in _alternatives(returned) if get_origin(each) is Answer]
    return [kind for answer in answers for kind in _alternatives(get_args(answer)[0])]


def _alternatives(annotation):
    if isinstance(annotation, TypeAliasType):
        return _alternatives(annotation.__value__)
    if get_origin(annotation) is Union:
        return [each for member in get_args(annotation) for each in _alternatives(member)]
    return [annotation]


def _structs_within(types):
    found = {}
    pending = list(multi_type_info(types))
    while pending:
        node = pending.pop()
        if isinstance(node, StructType):
            if node.cls not in found:
                found[node.cls] = None
                pending += node.fields
        elif isinstance(node, msgspec.Struct):
            pending += astuple(node)
        elif isinstance(node, tuple):
            pending += node
    return list(found)


def _public_name(name):
    """msgspec tells two classes of one name apart by their modules, as in `haft.records.junit.Outcome`."""
    *modules, name = name.replace("__", ".").split(".")
    if modules:
        name = modules[-1].capitalize() + name
    return _RENAMED.get(name, name.removesuffix("Json"))


def _narrow(shape, struct, *, is_closed):
    """A field with a default is always printed, unless the Struct omits defaults. Then it is never null."""
    properties = shape["properties"]
    for name, field in list(properties.items()):
        if "default" not in field:
            continue
        default = field.pop("default")
        if not struct.__struct_config__.omit_defaults:
            shape["required"].append(name)
        elif field == {"type": "null"}:
            del properties[name]
        elif default is None:
            (properties[name],) = (each for each in field["anyOf"] if each != {"type": "null"})
    may_be_unset = {field.encode_name for field in fields(struct) if msgspec.UnsetType in get_args(field.type)}
    required = set(shape["required"]) - may_be_unset
    shape["required"] = [name for name in properties if name in required]
    if is_closed:
        shape["additionalProperties"] = False
    if not struct.__module__.startswith(_DOCUMENTED_FOR_USERS):
        shape.pop("description", None)


def _entry(command, references):
    if not references:
        return {"description": "It prints no answer of its own.", "not": {}}
    entry = references[0] if len(references) == 1 else {"anyOf": references}
    for alias, name in ALIASES.items():
        if name == command:
            return {"description": f"Also `{alias}`.", **entry}
    return entry


def _linked(node, scalars):
    """A copy whose references use the public names. A scalar with a title moves to `scalars`, to be defined once."""
    if isinstance(node, list):
        return [_linked(each, scalars) for each in node]
    if not isinstance(node, dict):
        return node
    copy = {key: _linked(value, scalars) for key, value in node.items()}
    if isinstance(copy.get("title"), str):
        name = copy.pop("title")
        scalars[name] = copy
        return {"$ref": _REF + name}
    if "$ref" in copy:
        name = _public_name(copy["$ref"].removeprefix(_REF))
        copy["$ref"] = _REF + name
        if name in _EXTENDED:
            copy["unevaluatedProperties"] = False
    return copy


if __name__ == "__main__":
    FILE.write_text(schema(), "utf-8")
