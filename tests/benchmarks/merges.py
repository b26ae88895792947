"""Do reviews survive git? `python -m tests.benchmarks.merges [HISTORIES]`.

Parallel branches each edit one file, perhaps move another, and accept that. They are joined by merge, rebase or
squash, and the result is judged in a clone of depth 1, which has none of their blobs.
"""

import random
import shutil
import sys
import tempfile
from collections import Counter

from tests.sandbox import Sandbox

FILE = "src/steps.py"
MOVABLE = [f"src/part{n}.py" for n in range(6)]


class History:
    def __init__(self, sandbox, seed):
        self.chance = random.Random(seed)
        functions = (
            f"def step_{n}(value):\n    log(value)\n    value += {n}\n    return value\n\n\n" for n in range(14)
        )
        self.repo = sandbox.repo(
            f"history-{seed}", {FILE: "".join(functions), **{name: f"NAME = '{name}'\n" for name in MOVABLE}}
        )
        self.unmoved = list(MOVABLE)
        self.counts, self.edits = Counter(), 0

    def edit(self, repo):
        """Insert, change or delete a line, or add a function. The file still parses, and means something else."""
        lines = repo.read(FILE).splitlines(True)
        self.edits += 1
        at = self.chance.choice([n for n, line in enumerate(lines) if line.startswith("    ") and "return" not in line])
        kind = self.chance.choice(["insert", "change", "delete", "function"])
        if kind == "function":
            at = self.chance.choice([n for n, line in enumerate(lines) if line.startswith("def ")])
            lines[at:at] = [f"def more_{self.edits}(value):\n    log(value)\n    return value\n\n\n"]
        else:
            lines[at : at + (kind != "insert")] = [f"    value *= {100 + self.edits}\n"] * (kind != "delete")
        repo.write(FILE, "".join(lines))

    def work_on(self, branch):
        self.repo.git("checkout", "-q", branch)
        self.edit(self.repo)
        if self.unmoved and self.chance.random() < 0.5:
            name = self.unmoved.pop()
            self.repo.git("mv", name, name.replace("part", "moved"))
            self.counts["moves accepted"] += 1
        self.repo.haft("accept", "--all", "--reason", "It still holds")
        self.repo.commit()

    def join(self, branch):
        repo, how = self.repo, self.chance.choice(["merge", "rebase", "squash"])
        repo.git("checkout", "-q", branch if how == "rebase" else "main")
        words = {
            "merge": ("merge", "--no-edit", branch),
            "rebase": ("rebase", "main"),
            "squash": ("merge", "--squash", branch),
        }
        if repo.run("git", *words[how], status=None).returncode:
            # Two branches changed the same lines. Resolving that is new code, so the branch is dropped.
            self.counts["conflicts under .haft"] += ".haft" in repo.git("diff", "--name-only", "--diff-filter=U")
            self.counts["branches dropped for a conflict in the code"] += 1
            repo.git(*(("rebase", "--abort") if how == "rebase" else ("reset", "--hard")))
        else:
            self.counts["branches joined"] += 1
            if how == "squash":
                repo.commit()
            elif how == "rebase":
                repo.git("branch", "-f", "main", branch)
        repo.git("checkout", "-q", "main")
        repo.git("branch", "-qD", branch)

    def run(self):
        repo, chance = self.repo, self.chance
        repo.decide("Steps", FILE, *MOVABLE)
        repo.commit()
        waiting, open_branches = [f"branch-{n}" for n in range(chance.randint(2, 5))], []
        while waiting or open_branches:
            if waiting and (len(open_branches) < 2 or chance.random() < 0.4):
                open_branches.append(waiting.pop())
                repo.git("branch", open_branches[-1], "main")
                self.work_on(open_branches[-1])
            elif chance.random() < 0.4:
                self.work_on(chance.choice([*open_branches, "main"]))
            else:
                self.join(open_branches.pop(chance.randrange(len(open_branches))))
        clone = repo.clone(f"{repo.path.name}-clone", "--depth=1")
        self.judge(clone)
        for each in (repo, clone):
            # This only frees the disk, and the daemon may still be adding to its cache.
            shutil.rmtree(each.path, ignore_errors=True)
        return self.counts

    def judge(self, clone):
        self.counts["histories"] += 1
        self.counts["accepted changes reported again"] += bool(clone.drift())
        merged = clone.read(FILE)
        self.edit(clone)
        self.counts["unaccepted edits missed"] += not clone.drift()
        for line in (line for line in merged.splitlines(True) if "*=" in line):
            clone.write(FILE, merged.replace(line, ""))
            self.counts["lost lines tried"] += 1
            self.counts["lost lines missed"] += not clone.drift()
        # As if a merge had been resolved by taking one side.
        for blob in set(
            self.repo.git("log", "--full-history", "--format=", "--raw", "--no-abbrev", FILE).split()[3::6]
        ):
            if (earlier := self.repo.git("cat-file", "blob", blob)) != merged:
                clone.write(FILE, earlier)
                self.counts["earlier versions tried"] += 1
                self.counts["earlier versions missed"] += not clone.drift()


def main(histories):
    total = Counter()
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        sandbox = Sandbox(scratch)
        sandbox.use_daemon()
        try:
            for seed in range(histories):
                counts = History(sandbox, seed).run()
                total.update(counts)
                if faults := [name for name, times in counts.items() if times and name.endswith(("missed", "again"))]:
                    print(f"seed {seed}: {', '.join(faults)}", flush=True)
        finally:
            sandbox.close()
    for name, times in sorted(total.items()):
        print(f"{times:6} {name}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
