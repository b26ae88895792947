"""The hooks beside the real pre-commit, lefthook and husky."""

import re
import shutil
from pathlib import Path

import pytest

from tests.team.conftest import SHARED

HUSKY = Path(__file__).parent.parent / "node/node_modules/husky/bin.js"
PRE_COMMIT = """default_install_hook_types: [pre-commit, post-commit]
repos:
  - repo: local
    hooks:
      - {id: old, name: old, entry: echo MANAGED, language: system, always_run: true, verbose: true}
"""
LEFTHOOK = "".join(
    f"{name}:\n  commands:\n    old:\n      run: echo MANAGED\n" for name in ("pre-commit", "post-commit")
)


@pytest.fixture
def repo(team):
    team[1].decide("Cache", "src/cache.py")
    team[1].commit()
    return team[1]


def check_that_both_run(repo):
    repo.haft("accept", "--all", "--reason", "Fine")
    repo.write("src/cache.py", repo.read("src/cache.py") + "MORE = 1\n")
    said = repo.commit()
    assert ("MANAGED" in said, said.count("this commit changed code")) == (True, 1), said
    repo.write(SHARED, repo.read(SHARED) + "<<<<<<< HEAD\n")
    assert "conflict markers" in repo.commit(status=1)
    repo.git("reset", "-q", "--hard")


@pytest.mark.needs("bash")
@pytest.mark.parametrize("first", ["haft", "pre-commit"])
def test_pre_commit(repo, first):
    repo.write(".pre-commit-config.yaml", PRE_COMMIT)
    steps = [("haft", "init"), ("pre-commit", "install")]
    for words in (*sorted(steps, key=lambda words: words[0] != first), steps[1]):
        repo.run(*words)
    check_that_both_run(repo)
    assert repo.json("hooks", "status")["installed"]
    repo.haft("hooks", "uninstall")
    assert not [file for file in (repo.path / ".git/hooks").iterdir() if "haft hooks" in file.read_text()]


def test_lefthook(repo):
    repo.write("lefthook.yml", LEFTHOOK)
    repo.run("lefthook", "install")
    advice = repo.haft("init").stdout.partition("lefthook-local.yml:\n")[2].partition("\n\n")[0]
    check_that_both_run(repo)
    repo.write("lefthook-local.yml", re.sub(r"(?m)^  ", "", advice))
    repo.run("lefthook", "install")
    check_that_both_run(repo)
    assert repo.json("hooks", "status")["installed"]


@pytest.mark.needs("node_modules/husky")
def test_husky(repo):
    repo.write(".husky/pre-commit", "echo MANAGED\n")
    repo.run(shutil.which("node"), HUSKY)
    advice = re.findall(r"  (\.husky/\S+)\n    (.*)", repo.haft("init").stdout)
    check_that_both_run(repo)
    for name, line in advice:
        with (repo.path / name).open("a") as file:
            print(line, file=file)
    repo.run(shutil.which("node"), HUSKY)
    check_that_both_run(repo)
    assert repo.json("hooks", "status")["installed"]
