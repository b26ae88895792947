"""When would rules have alerted? `python -m tests.benchmarks.rule_replay REPOSITORY RULES [COMMITS]`.

RULES is a TOML file with a table for each decision. `since` is the commit from which the decision applies, and `rules`
have the keys that they have in a header. With `adr`, they are off while haft reads that file as retired:

    [one-http-client]
    since = "1a2b3c4"
    adr = "docs/adr/0007-one-http-client.md"
    rules = [{ forbid_import = "requests", in = "src/", except = "src/http/" }]

It follows the first parents of HEAD, for at most COMMITS commits after each `since`. A commit alerts if it has a
violation that its parent lacks; as in `check --since`, a file that moves takes its violations along. With 0
commits it shows only what each rule finds at its start, so rules can be written with no knowledge of what came later.
Nothing is checked out, and only haft's cache in `.git` is written.
"""

import os
import sys
import time
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.git.repository import Repository
from haft.records.model import Rule
from haft.records.rules import read_rule
from haft.rules.waivers import Key

_SHOWN = 4


class Decision(NamedTuple):
    name: str
    adr: str
    rules: list[Rule]
    positions: range
    """Where in the history it applies."""


def read_decisions(path, repo, history, most):
    decisions = []
    for name, table in tomllib.loads(Path(path).read_text()).items():
        since = repo.commit_named(table["since"])
        if since not in history:
            sys.exit(f"{name}: {table['since']} is not among the first parents of HEAD")
        start = history.index(since)
        rules = [read_rule(_as_text(fields), name) for fields in table["rules"]]
        decisions.append(Decision(name, table.get("adr", ""), rules, range(start, start + most + 1)))
    return decisions


def _as_text(fields):
    return {key: list(map(str, value)) if isinstance(value, list) else str(value) for key, value in fields.items()}


def violations_at(repo, commit, decisions):
    """For each live decision, its violations by their rule and by what a waiver would call them."""
    workspace = Workspace.of_commit(repo, commit, int(time.time()))
    retired = {case.decision.path for case in workspace.cases.values() if case.retired}
    decisions = [decision for decision in decisions if decision.adr not in retired]
    trials = workspace.check(RulesCheck).try_out(rule for decision in decisions for rule in decision.rules)
    workspace.save()
    found = {decision.name: defaultdict(list) for decision in decisions}
    for decision in decisions:
        for rule in decision.rules:
            for violation in trials[rule.terms].violations():
                found[decision.name][rule.id, Key.of(rule.kind, violation)].append(violation)
    return found


def moves(repo, commit):
    """For each file that a commit moves, its former path."""
    options = "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R"
    words = repo.git.start("diff-tree", *options, f"{commit}^", commit).words()
    return dict(zip(words[2::3], words[1::3], strict=True))


def brought(before, after, former_paths):
    """The violations of each target and file that has more of them than it had."""
    for (rule, key), violations in after.items():
        former = key._replace(path=former_paths.get(key.path, key.path))
        if total(violations) > total(before.get((rule, former), ())):
            yield from violations


def total(violations):
    return sum(violation.count for violation in violations)


def show(heading, violations):
    print(f"{heading}: {total(violations)}", flush=True)
    for violation in violations[:_SHOWN]:
        line, message = violation.places[0]
        place = f"{violation.path}:{line} " if violation.path else ""
        print(f"    {place}{message}")


def replay(repo, history, decisions):
    counts = Counter({"decisions": len(decisions), "rules": sum(len(decision.rules) for decision in decisions)})
    before = {}
    for position, commit in enumerate(history):
        live = [decision for decision in decisions if position in decision.positions]
        if not live:
            continue
        after = violations_at(repo, commit, live)
        former_paths = moves(repo, commit) if before else {}
        alerted = set()
        for name, found in after.items():
            new = list(brought(before.get(name, {}), found, former_paths))
            for kind, is_unchecked in (("broken", False), ("rule_unchecked", True)):
                of_kind = [violation for violation in new if violation.is_unchecked == is_unchecked]
                if of_kind and name in before:
                    show(f"alert {commit[:9]} {name} {kind}", of_kind)
                    alerted.add(kind)
                elif of_kind:
                    show(f"start {commit[:9]} {name} {kind}", of_kind)
        counts["commits"] += bool(before.keys() & after.keys())
        counts["commits that alert"] += bool(alerted)
        counts.update(f"commits that bring {kind}" for kind in alerted)
        before = after
    return counts


def main(source, rules, commits="1000"):
    repo = Repository(os.path.realpath(source), os.environ)
    history = repo.git.start("log", "-z", "--format=%H", "--first-parent", "--reverse", "HEAD").words()
    counts = replay(repo, history, read_decisions(rules, repo, history, int(commits)))
    for name, times in counts.items():
        print(f"{times:6} {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
