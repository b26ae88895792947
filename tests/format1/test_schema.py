"""docs/schema.json. Besides these tests, `Repo.json` holds every answer that any test gets to it."""

import click
from jsonschema import Draft202012Validator

from haft.cli import main
from haft.cli.commands import MODULES
from tests.docs import schema as generator
from tests.sandbox import schema, validator


def test_it_is_a_schema_with_an_entry_for_each_command_and_for_no_other():
    Draft202012Validator.check_schema(schema())
    main.load(*MODULES.values())
    commands = {"--version"}
    for name, command in main.root.commands.items():
        commands.update([f"{name}.{each}" for each in command.commands] if isinstance(command, click.Group) else [name])
    assert {name for name in schema()["$defs"] if not name[0].isupper()} == commands


def test_it_is_current():
    is_current = generator.FILE.read_text("utf-8") == generator.schema()
    assert is_current, "docs/schema.json is out of date. Run `python -m tests.docs.schema`"


def test_the_shared_shapes_keep_their_names():
    promised = """Error Instant Expiry Score Trust Kind Commit Finding Summary Decision WeakestLink Decisions Evidence
    Breakdown Event Recalled Proposal Bindings Measured Refreshed Moved Passage Hook Hooks Daemon Repo Repos"""
    assert set(promised.split()) <= set(schema()["$defs"])


def test_a_decision_with_a_command_s_own_fields_is_still_a_decision(repo):
    name = repo.decide("Cache", "src/cache.py")
    shown = repo.json("show", name)
    validator("Decision").validate(shown)
    validator("Breakdown").validate(shown)
    assert not validator("score").is_valid(shown)


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(inner)


def test_any_field_that_is_added_removed_or_retyped_fails(repo):
    name = repo.decide("Cache", "src/cache.py")
    repo.haft("claim", name, "It is quick", "--verify-after", "2999-01-01")
    repo.haft("measure", name, "--verdict", "accepted")
    for command, *rest in (["list"], ["show", name], ["status"]):
        answer, check = repo.json(command, *rest), validator(command)
        for fields in objects_in(answer):
            fields["novel"] = 1
            assert not check.is_valid(answer), fields
            del fields["novel"]
            for key in list(fields):
                value = fields.pop(key)
                assert not check.is_valid(answer), key
                fields[key] = [[]]
                assert not check.is_valid(answer), key
                fields[key] = value
