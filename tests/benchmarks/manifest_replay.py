"""How often does a manifest interrupt? `python -m tests.benchmarks.manifest_replay REPOSITORY FILE [VERSIONS]`.

It replays the last versions of a Cargo.toml or a package.json along the first parents. Each dependency gets two
decisions when it appears, one bound to the file and one to its key, and every alert is accepted at once. Parsers other
than haft's say which dependencies really changed.
"""

import subprocess
import sys
import tempfile
from collections import Counter

from haft.syntax.formats import keys
from haft.syntax.formats.names import format_of
from tests.sandbox import Sandbox
from tests.syntax.formats import judges

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "devDependencies", "peerDependencies")


def versions(source, path, count):
    def git(*words):
        return subprocess.run(["git", "-C", source, *words], capture_output=True, check=True).stdout.decode()

    commits = git("log", "--first-parent", "--diff-filter=AM", "--format=%H", f"--max-count={count}", "--", path)
    return [git("show", f"{commit}:{path}") for commit in reversed(commits.split())]


def dependencies(data):
    return {keys.spell((table, name)): value for table in _TABLES for name, value in data.get(table, {}).items()}


def replay(repo, name, texts):
    counts, before, decisions = Counter(), {}, {}
    for text in texts:
        data = judges.data(format_of(name), text)
        if data is None:
            counts["versions that the judge refuses"] += 1
            continue
        counts["versions"] += 1
        after = dependencies(data)
        repo.write(name, text)
        alerted = {found["decision"] for found in repo.errors()} if decisions else set()
        for key, value in before.items():
            really = judges.differ(value, after.get(key))
            counts["alerts under plain file hashes"] += 1
            counts["changes of a dependency, by the judge"] += really
            for kind, decision in zip(("file", "key"), decisions[key], strict=True):
                counts[f"alerts under {kind} bindings"] += decision in alerted
                counts[f"missed under {kind} bindings"] += really and decision not in alerted
        for key in before.keys() - after.keys():
            for decision in decisions.pop(key):
                repo.haft("deprecate", decision, "--reason", "The dependency is gone")
        if alerted:
            repo.haft("accept", "--all", "--reason", "Replayed")
        for key in after.keys() - before.keys():
            counts["dependencies"] += 1
            decisions[key] = [repo.decide(key, binding) for binding in (name, f"{name}#{key}")]
        repo.commit()
        before = after
    return counts


def main(source, path, count="300"):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        sandbox = Sandbox(scratch)
        repo = sandbox.repo()
        sandbox.use_daemon()
        try:
            counts = replay(repo, path.rpartition("/")[2], versions(source, path, count))
        finally:
            sandbox.close()
    for name, times in sorted(counts.items()):
        print(f"{times:6} {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
