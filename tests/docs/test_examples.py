import re
import shlex
import tomllib

import click
import pytest
import yaml

from haft.cli import main
from haft.records.config import read_config
from haft.repos import settings
from tests.docs import examples, reference
from tests.docs.pages import PAGES

every_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
# `haft` where a command starts: on a line, after shell punctuation or a YAML key, or after sudo and its user.
_CALL = re.compile(r"(?:^|[;&|:-] |\(|bin/|sudo (?:-Hu \w+ )?)haft (.*)", re.M)


@pytest.mark.needs("bash")
@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if examples.steps(page)])
def test_the_examples_print_what_is_shown(sandbox, name):
    page = PAGES[name]
    for step, real in examples.run(sandbox, page):
        assert examples.agrees(step.shown, real), (
            f"{name}:{step.line}: `{step.command}` printed this:\n{real}\n"
            f"If that is right, run `python -m tests.docs.examples {page.path}`"
        )


def test_only_ids_dates_and_elided_lines_may_differ():
    shown = "Cache (1a2b3c4d) until 2027-01-02\n...\n1 error\n"
    assert examples.agrees(shown, "Cache (77e0c1d2) until 2031-05-06\na\nb\n1 error\n")
    assert not examples.agrees(shown, "Cache (77e0c1d2) until 2031-05-06\n2 error\n")
    assert not examples.agrees(shown, "Cache (77e0c1d2) until 2031-05-06\n1 error\n[exit 1]\n")


@every_page
def test_a_shell_example_that_is_not_run_says_why(page):
    for before, block in zip([None, *page.blocks], page.blocks, strict=False):
        is_exempt = page.path == reference.FILE or block.text.startswith("python -m tests.bench")
        if block.language in {"sh", "bash", "shell"} and not is_exempt:
            is_marked = before and before.language == "not run"
            assert is_marked, f"{page.name}:{block.start}: make it `console`, or put `<!-- not run: WHY -->` above it"


def unknown_words(line):
    """The commands and options that haft does not have, in what follows `haft` on a line."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|<>()")
    lexer.whitespace_split = True
    command, unknown = main.root, []
    for word in lexer:
        if word[0] in ";&|<>)":
            break
        if word.startswith("-"):
            known = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
            if word not in {*known, "--help"}:
                unknown.append(word)
        elif isinstance(command, click.Group) and not word.isupper():
            command = command.get_command(click.Context(command), word)
            if not command:
                return [*unknown, word]
    return unknown


@every_page
def test_every_command_and_option_that_is_named_exists(page):
    texts = [block.text.replace("\\\n", " ") for block in page.blocks if block.language in {"sh", "yaml"}]
    for text in (*texts, *page.code_spans):
        for line in _CALL.findall(text):
            assert not unknown_words(line.removesuffix(')"')), f"{page.name}: haft {line}"


def test_a_wrong_command_or_option_is_noticed():
    assert unknown_words("repos add URL --evry 5m | cat -n") == ["--evry"]
    assert unknown_words("repos ad URL") == ["ad"]
    assert _CALL.findall("  - run: haft check\nsudo -Hu haft haft repos list") == ["check", "repos list"]


@every_page
def test_configuration_loads(page):
    for block in page.blocks:
        if block.language == "yaml":
            assert isinstance(yaml.safe_load(block.text), dict)
        elif block.language == "toml" and block.text.startswith("# .haft/config.toml"):
            parsed = read_config(block.text)
            assert (parsed.faults, bool(parsed.content.stated)) == ((), True)
        elif block.language == "toml" and block.text.startswith("# ~/.config/haft/config.toml"):
            assert settings.parse(block.text.encode(), "/home/you") != settings.Settings()
        elif block.language == "toml":
            assert "entry" in tomllib.loads(block.text), f"{page.name}:{block.start}: name the file in its first line"
