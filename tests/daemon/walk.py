import os
import random
import shutil

from tests.sandbox import record


class Walk:
    """Random things that people do to a repository."""

    NAMES = ("src/a.py", "src/b.py", "src/x.log", "src/deep/c.py", "src/build/d.py", "lib/e.sql", "lib/f.py", "top.py")
    BINDINGS = (
        "src/",
        "src/a.py",
        "**/*.sql",
        "lib/f.py",
        "src/**/*.py",
        "src/build/d.py",
        ".",
        "src/b.py#A",
        "top.py#A",
        "{src/a,top}.py#A",
        "{lib,src/deep}/",
        "way/c.py",
        "way/",
    )

    def __init__(self, repo, seed):
        self.repo, self.chance = repo, random.Random(seed)
        self.steps = [self.edit] * 4 + [self.commit] * 3 + [self.delete, self.rename, self.move_folder, self.switch]
        self.steps += [
            self.ignore,
            self.stage,
            self.decide,
            self.decide,
            self.act,
            self.act,
            self.rewind,
            self.merge,
            self.nest,
            self.relink,
        ]

    def git(self, *words):
        self.repo.git(*words, status=None)

    def path(self):
        return self.repo.path / self.chance.choice(self.NAMES)

    def edit(self):
        self.repo.write(
            self.chance.choice(self.NAMES),
            self.chance.choice(["A = 1\n", "A = 1\r\n", "A=1\n", "A = 2\n", "B = 1\nA = 1\n", "B = 1\n", "(\n"]),
        )

    def delete(self):
        self.path().unlink(missing_ok=True)

    def rename(self):
        if (source := self.path()).exists():
            os.renames(source, self.path())

    def move_folder(self):
        source, target = (self.repo.path / name for name in self.chance.sample(["src/deep", "src/build", "lib"], 2))
        if source.exists():
            shutil.rmtree(target, ignore_errors=True)
            os.renames(source, target)

    def ignore(self):
        self.repo.write(
            self.chance.choice([".gitignore", "src/.gitignore"]), self.chance.choice(["", "*.log\n", "build/\n"])
        )

    def stage(self):
        self.git(*self.chance.choice([("add", "-f"), ("rm", "-qf", "--cached")]), self.chance.choice(self.NAMES))

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Step")

    def nest(self):
        inner = self.repo.path / self.chance.choice(["src/deep", "lib"])
        if (inner / ".git").exists():
            shutil.rmtree(inner / ".git")
        elif self.chance.random() < 0.5:
            self.git("init", "-q", str(inner))
        else:
            self.git("rm", "-rq", "--cached", str(inner))

    def relink(self):
        (self.repo.path / "way").unlink(missing_ok=True)
        if target := self.chance.choice(["src/deep", "lib", "top.py", ""]):
            (self.repo.path / "way").symlink_to(target)

    def switch(self):
        branch = self.chance.choice(["main", "one", "two"])
        self.git("branch", branch)
        self.git("checkout", "-q", branch)

    def rewind(self):
        self.git("reset", "-q", self.chance.choice(["--hard", "--mixed"]), "HEAD~")

    def merge(self):
        self.git("merge", "-q", "--no-edit", self.chance.choice(["main", "one", "two"]))

    def decide(self):
        name = self.chance.choice("pqr")
        status = self.chance.choice(["implemented"] * 4 + ["active", "superseded"])
        bindings = [
            f'"{binding}"' for binding in self.chance.sample(self.BINDINGS, self.chance.choice([0, 1, 2, 2, 2]))
        ]
        self.repo.write(f".haft/decisions/{name}.md", record(name, *bindings, status=status))

    def act(self):
        name = self.chance.choice("pqr")
        words = [("baseline", name), ("accept", "--all", "--reason", "x"), ("measure", name, "--verdict", "partial")]
        other = self.chance.choice("pqr")
        words += [
            ("link", name, other, "--relation", "depends_on"),
            ("supersede", name, "--by", other, "--reason", "x"),
        ]
        self.repo.haft(*self.chance.choice(words), status=None)
