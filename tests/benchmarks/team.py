"""Does a team lose anything? `python -m tests.benchmarks.team [STEPS [SEED ...]]`.

Five clones decide, edit, measure, waive, accept, branch, commit, pull and sync at random, some at the same moment,
while a forge squashes their branches with no merge driver. Each edit leaves a word of its own, to be looked for at
the end.
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.sandbox import Repo, Sandbox

NAMES = ("one", "two", "three", "four", "five")
LATER = "2999-01-01"
_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}).*\n", re.MULTILINE)


def squash(remote, branch, *, delete=True):
    """Squash a branch into main as a forge would. Returns whether that worked."""
    forge = Repo(remote.sandbox, remote.sandbox.directory / "forge")
    if not forge.path.exists():
        remote.clone("forge")
    forge.git("fetch", "-qp")
    forge.git("reset", "-q", "--hard", "origin/main")
    if forge.run("git", "merge", "--squash", f"origin/{branch}", status=None).returncode:
        return False
    forge.git("commit", "-q", "--allow-empty", "-m", f"Squash {branch}")
    remote.git("fetch", "-q", forge.path, "main:main")
    if delete:
        remote.git("branch", "-qD", branch)
    return True


class Team:
    def __init__(self, sandbox, seed):
        self.chance, self.counts, self.words = random.Random(seed), Counter(), []
        self.remote, *self.clones = sandbox.team({f"src/{name}.py": "" for name in NAMES}, *NAMES)
        for clone in self.clones:
            clone.haft("init")
        # Each push is noted with the commits that it adds, and with whether sync made it.
        log = sandbox.directory / "pushed"
        hook = f'#!/bin/sh\n[ -z "$IS_SYNC" ] || git rev-list $3 --not --all >>{log}\n'
        self.remote.write("hooks/update", hook)
        (self.remote.path / "hooks/update").chmod(0o755)
        log.touch()

    def word(self):
        self.words.append(f"word{len(self.words)}x")
        return self.words[-1]

    def pick(self, repo):
        """Mostly one of a few decisions, so that edits meet. The ids are random, so they are taken by title."""
        live = [each for each in repo.json("list")["decisions"] if each.get("is_new") is not True]
        live.sort(key=lambda each: int(re.search(r"Choice (\d+)", each["title"])[1]))
        return self.chance.choice(live[: self.chance.choice([3, 3, 1000])]) if live else None

    def decide(self, repo):
        options = ["--implemented"] * (self.chance.random() < 0.5)
        title, file = f"Choice {len(self.words)}", f"src/{self.chance.choice(NAMES)}.py"
        repo.haft("decide", title, "--file", file, "--reason", self.word(), *options)

    def edit(self, repo):
        if not (decision := self.pick(repo)):
            return
        name, path, kind = decision["id"], decision["path"], self.chance.randrange(5)
        if kind == 0:
            repo.haft("tag", name, self.word())
        elif kind == 1:
            repo.haft("claim", name, self.word(), "--verify-after", LATER)
        elif kind == 2:
            repo.haft("bind", name, f"{self.word()}.py")
        elif kind == 3:
            repo.write(path, repo.read(path) + f"\nAlso {self.word()}.\n")
        else:
            repo.write(path, re.sub(r'(?m)^(title: ".*)"', rf'\1 {self.word()}"', repo.read(path)))

    def measure(self, repo):
        if decision := self.pick(repo):
            verdict = self.chance.choice(["accepted", "partial", "failed"])
            repo.haft("measure", decision["id"], "--verdict", verdict, "--note", self.word())

    def waive(self, repo):
        if decision := self.pick(repo):
            repo.haft("waive", decision["id"], "--until", f"{3000 + len(self.words)}-01-01", "--reason", self.word())

    def accept(self, repo):
        """Each person edits their own file, so that code never conflicts with anyone else's."""
        file = f"src/{repo.path.name}.py"
        repo.write(file, repo.read(file) + f"{self.word()} = 1\n")
        repo.haft("accept", "--all", "--reason", "It still holds")

    def commit(self, repo):
        repo.commit()

    def branch(self, repo):
        """Start a branch, or have the forge merge the one that is open."""
        if (name := repo.git("branch", "--show-current").strip()) == "main":
            self.pull(repo)
            repo.git("checkout", "-qb", f"{repo.path.name}-{len(self.words)}-{self.counts['branch']}")
            return
        repo.commit()
        repo.git("push", "-qu", "origin", name)
        if not squash(self.remote, name):
            self.counts["requests that the forge could not merge as they were"] += 1
            self.merge(repo, "origin/main")
            repo.git("push", "-q")
            assert squash(self.remote, name)
        self.counts["squashes"] += 1
        repo.git("checkout", "-q", "main")
        self.sync(repo)

    def pull(self, repo):
        repo.commit()
        self.merge(repo, "origin/main")
        repo.git("push", "-qu", "origin", "HEAD")

    def merge(self, repo, other):
        repo.git("fetch", "-qp")
        if repo.run("git", "merge", "--no-edit", other, status=None).returncode:
            for path in repo.git("diff", "--name-only", "--diff-filter=U").split():
                self.resolve(repo, path)
            repo.commit()

    def sync(self, repo, *options):
        self.settle(repo, self.start_sync(repo, *options))

    def start_sync(self, repo, *options):
        return repo.haft("sync", "--json", *options, status=None, env={"IS_SYNC": "1"})

    def settle(self, repo, done):
        account = json.loads(done.stdout)
        assert (done.returncode, account.get("invalid")) == (int(bool(account.get("conflicts"))), []), done.stdout
        self.counts["records merged by sync"] += len(account["merged"])
        for conflict in account["conflicts"]:
            if _MARKER.search(repo.read(conflict["path"])):
                self.resolve(repo, conflict["path"])

    def push(self, repo):
        self.sync(repo, "--push")

    def propose(self, repo):
        name = f"records-{repo.path.name}"
        self.sync(repo, "--push", "--branch", name)
        if self.remote.git("branch", "--list", name) and self.chance.random() < 0.7:
            self.counts["squashes"] += squash(self.remote, name, delete=self.chance.random() < 0.5)

    def race(self, _):
        racers = self.chance.sample(self.clones, 3)
        with ThreadPoolExecutor() as pool:
            results = list(pool.map(lambda repo: self.start_sync(repo, "--push"), racers))
        for repo, done in zip(racers, results, strict=True):
            self.settle(repo, done)

    def resolve(self, repo, path):
        """Keep both texts, as a careful person would. Only two edits of a title may conflict."""
        text = repo.read(path)
        found = re.search(r'<{7} ours \(title\)\ntitle: "(.*)"\n={7}\ntitle: "(.*)"\n>{7} theirs\n', text)
        assert found, text
        text = text.replace(found[0], f'title: "{" ".join(dict.fromkeys(f"{found[1]} {found[2]}".split()))}"\n')
        assert not _MARKER.search(text), text
        repo.write(path, text)
        self.counts["conflicts reported"] += 1

    def run(self, steps):
        weights = {"decide": 2, "edit": 12, "measure": 2, "waive": 2, "accept": 1, "commit": 3, "branch": 2, "pull": 2}
        weights |= {"sync": 4, "push": 5, "propose": 2, "race": 2}
        for action in ["decide", "pull", *self.chance.choices(list(weights), weights.values(), k=steps - 2)]:
            getattr(self, action)(self.chance.choice(self.clones) if self.counts.total() > 1 else self.clones[0])
            self.counts[action] += 1
        for repo in self.clones:
            if repo.git("branch", "--show-current") != "main\n":
                self.branch(repo)
            self.pull(repo)
        for name in self.remote.git("for-each-ref", "--format=%(refname:short)", "refs/heads/records-*").split():
            self.remote.git("branch", "-qD", name)
        for repo in self.clones:
            self.sync(repo)
        return self.judge()

    def judge(self):
        answers = {
            json.dumps([repo.json("list"), repo.findings()]) for repo in [*self.clones, self.remote.clone("new")]
        }
        kept = set(self.remote.git("grep", "-ohE", "word[0-9]+x", "main", "--", "src", "*.md").split())
        doubled = Counter(self.remote.git("grep", "-h", "^Also ", "main", status=None).splitlines())
        pushed = self.remote.sandbox.top.read("pushed").split()
        changed = (self.remote.git("diff", "--name-only", f"{commit}^", commit).split() for commit in pushed)
        self.counts["edits"], self.counts["commits that sync pushed"] = len(self.words), len(pushed)
        return {
            "different answers at the end": len(answers) - 1,
            "edits lost": sum(word not in kept for word in self.words),
            "edits doubled": doubled.total() - len(doubled),
            "commits with code that sync pushed": sum(any(path[:6] != ".haft/" for path in each) for each in changed),
        }


def main(steps, seeds):
    for seed in seeds:
        with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
            sandbox = Sandbox(scratch)
            sandbox.use_daemon()
            try:
                faults = (team := Team(sandbox, seed)).run(steps)
            finally:
                sandbox.close()
        print(
            f"Seed {seed}",
            *(f"{times:6} {name}" for name, times in [*sorted(team.counts.items()), *faults.items()]),
            sep="\n",
        )


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:]] or [2000]
    main(numbers[0], numbers[1:] or [0])
