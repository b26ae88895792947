"""Whatever people do to a repository with rules, every way to ask gives the same answer."""

import os
import shutil

import pytest

from tests.daemon.clients import OFF, ask
from tests.daemon.walk import Walk
from tests.rules.ruling import decision

PYTHON = (
    "TTL = 60\n",
    "TTL = 10 * 60\r\n",
    "import requests\nimport requests.auth\n",
    "from pickle import loads as load\nload(1)  # TODO\n",
    "from .deep import c\nfrom lib import f\n",
    "import src.a\nimport requests (\n",
)
CONTENTS = {
    "src/a.py": PYTHON,
    "src/b.py": PYTHON,
    "src/deep/c.py": PYTHON,
    "src/build/d.py": PYTHON,
    "lib/f.py": PYTHON,
    "lib/g.ts": ("export const g = 1\n", 'import "../src/h.js"\n'),
    "src/g.ts": ("// TODO\n",),
    "src/h.ts": ('import { g } from "@/g"\n', 'import "./g"\n', 'import "vue"\n'),
    "tsconfig.json": tuple(
        f'{{"compilerOptions": {{"paths": {{"@/*": [{to}]}}}}}}' for to in ('"./lib/*"', '"./src/*", "./lib/*"', '"')
    ),
    "src/go.mod": ("module shop\n", "module other\nrequire example.com/redis v1.0.0\n"),
    "src/main.go": ('package main\nimport "shop/deep"\n',),
    "src/deep/deep.go": ("package deep\n",),
    "package.json": ('{"dependencies": {"vue": "^3.1.0"}}', '{"dependencies": {"vue": "2"}}', "{}", "{"),
}
RULES = (
    {"forbid_import": "requests", "except": "lib/"},
    {"forbid_import": "lib/", "in": "src/"},
    {"forbid_import": "src/deep/"},
    {"require_import": "requests", "in": "src/*.py"},
    {"layers": ["src/", "lib/"]},
    {"forbid_call": "pickle.loads"},
    {"forbid_text": "TODO", "in": ["src/", "way"]},
    {"forbid_pattern": "^TTL = \\d+ ", "in": "**/*.py"},
    {"require_dependency": "vue", "min": "3"},
    {"forbid_dependency": "*/redis"},
    {"forbid_path": "src/build/"},
    {"require_path": "lib/*.py"},
    {"require_value": "src/a.py#TTL", "max": "300"},
)
CHECK = ("check", "--json")


class RuleWalk(Walk):
    NAMES = tuple(CONTENTS)

    def __init__(self, repo, seed):
        super().__init__(repo, seed)
        # A repository inside this one would be missing from a clone.
        self.steps = [step for step in self.steps if step != self.nest] + [self.edit] * 4

    def edit(self):
        name = self.chance.choice(self.NAMES)
        self.repo.write(name, self.chance.choice(CONTENTS[name]))

    def decide(self):
        name = self.chance.choice("pq")
        status = self.chance.choice(["implemented"] * 6 + ["active", "superseded"])
        rules = self.chance.sample(RULES, 7)
        self.repo.write(f".haft/decisions/{name}.md", decision(*rules, name=name, status=status))

    def act(self):
        name = self.chance.choice("pq")
        waive = "waive", name, "--broken", "--until", "2999-01-01", "--reason", "x"
        add = "rule", "add", name, "forbid-text", "import", "--in", "src"
        self.repo.haft(*self.chance.choice([waive, waive, add]), status=None)


@pytest.mark.parametrize("seed", range(int(os.environ.get("HAFT_TEST_SEEDS", "2"))))
def test_the_daemon_a_direct_run_a_run_with_no_cache_and_a_clone_agree(sandbox, daemon, seed):
    repo = sandbox.repo(files={name: contents[0] for name, contents in CONTENTS.items()})
    walk = RuleWalk(repo, seed)
    walk.decide()
    answers = set()
    for number in range(24):
        for step in walk.chance.choices(walk.steps, k=walk.chance.randint(1, 4)):
            step()
        if is_cloned := number % 8 == 7:
            walk.commit()
        served = ask(repo, *CHECK)
        answers.add(served)
        assert served == repo.haft(*CHECK, status=None, env=OFF).stdout, number
        if is_cloned:
            (repo.path / ".git/haft/facts").unlink(missing_ok=True)
            assert served == repo.haft(*CHECK, status=None, env=OFF).stdout, number
            assert served == repo.haft(*CHECK, "--ref", "HEAD", status=None, env=OFF).stdout, number
            clone = repo.clone("clone", "--depth", "1")
            assert served == clone.haft(*CHECK, status=None, env=OFF).stdout, number
            shutil.rmtree(clone.path)
    assert sum('"broken"' in answer for answer in answers) > 1
    assert "Traceback" not in (sandbox.daemon_directory / "daemon.log").read_text()
