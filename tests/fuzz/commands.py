"""Damages the files of a repository one at a time, and runs commands on each. What they plan is never written."""

import json
import os
import random
import sys
from pathlib import Path

from haft.cli.direct import run_directly
from haft.engine.host import lock_file
from haft.git.repository import Repository
from haft.wire import Request
from tests.fuzz.corpus import CORPUS, mutate
from tests.sandbox import validate

ON_ALL = (["scan"], ["status"], ["list"], ["decay"], ["diff"], ["hypothesis", "list"], ["why", "."])
ON_ONE = (["show"], ["audit"], ["gate"], ["compare"], ["bind", "db/"], ["tag", "new"], ["deprecate", "--reason=No"])


def run(words):
    for options in ([], ["--json"]):
        request = Request([*words, *options], os.getcwd(), dict(os.environ))
        request.locked = lock_file(Repository(request.directory, request.env))
        reply = run_directly(request, start_daemon=False)  # With HAFT_DEBUG, an internal error is raised.
    validate(words, json.loads(reply.out))


def main(seed, rounds):
    chance = random.Random(seed)
    for path in chance.choices([path for path in CORPUS if path.endswith((".md", ".toml"))], k=rounds):
        Path(path).write_bytes(content := mutate(chance, CORPUS[path]))
        command, *rest = chance.choice(ON_ONE)
        for words in (chance.choice(ON_ALL), [command, Path(path).stem, *rest]):
            try:
                run(words)
            except Exception as error:
                error.add_note(f"{words} with {path} = {content!r}")
                raise
        Path(path).write_bytes(CORPUS[path])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
