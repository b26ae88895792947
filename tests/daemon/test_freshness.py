"""The daemon never gives an answer that a direct run would not."""

import os
import random
import shutil
from pathlib import Path

import pytest

from haft.daemon.events import Events
from haft.daemon.watcher import RecursiveWatcher, open_watcher
from tests.daemon.clients import OFF, ask, errors
from tests.faults.shim import GitShim
from tests.sandbox import Repo, record


@pytest.mark.parametrize("linked", [False, True])
def test_a_thousand_writes_are_each_seen_at_once(sandbox, repo, daemon, linked):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    if linked:
        repo.git("worktree", "add", "-q", "../linked")
        repo = Repo(sandbox, sandbox.directory / "linked")
    clean = repo.read("src/cache.py")
    for number in range(1000):
        repo.write("src/cache.py", clean if number % 2 else clean.replace("1", "2"))
        assert errors(repo) == ([] if number % 2 else [("modified", "src/cache.py")]), number


def test_a_save_by_rename_and_a_replaced_folder_are_noticed(repo, daemon):
    repo.decide("Source", "src/")
    assert errors(repo) == []
    shutil.copytree(repo.path / "src", repo.path / "../copy")
    repo.write("src/.swap", "2")
    os.replace(repo.path / "src/.swap", repo.path / "src/cache.py")
    assert errors(repo) == [("modified", "src/cache.py")]
    os.rename(repo.path / "src", repo.path / "../old")
    os.rename(repo.path / "../copy", repo.path / "src")
    assert errors(repo) == []
    repo.write("src/adapters/redis.py", "2")
    assert errors(repo) == [("modified", "src/adapters/redis.py")]


@pytest.mark.parametrize("watcher", [open_watcher, RecursiveWatcher])
def test_reading_is_no_event_and_writing_is(repo, watcher):
    events = Events(str(repo.path), lambda _: None)
    watching = watcher(str(repo.path), events)
    for directory in (".git", "", "src"):
        watching.watch(directory)
    try:
        repo.read("src/cache.py")
        assert events.take() == set()
        repo.write("src/cache.py", "2")
        os.rename(repo.path / "src/retry.py", repo.path / "moved.py")
        assert events.take() == {"src/cache.py", "src/retry.py", "moved.py"}
    finally:
        watching.close()


@pytest.mark.needs("linux")
def test_ignored_directories_are_not_watched(repo, daemon):
    repo.write_all({".gitignore": "node_modules/\n", **{f"node_modules/p{n}/index.js": "" for n in range(200)}})
    repo.decide("All", ".")
    assert errors(repo) == []
    watches = sum(
        file.read_text().count("inotify wd") for file in Path(f"/proc/{daemon}/fdinfo").iterdir() if file.exists()
    )
    assert 5 <= watches <= 10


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


@pytest.mark.parametrize("seed", range(int(os.environ.get("HAFT_TEST_SEEDS", "4"))))
def test_the_daemon_a_direct_run_and_a_run_with_no_cache_print_the_same(sandbox, daemon, seed):
    repo = sandbox.repo(files=dict.fromkeys(Walk.NAMES, "A = 1\n"))
    walk = Walk(repo, seed)
    walk.decide()
    for number in range(40):
        for step in walk.chance.choices(walk.steps, k=walk.chance.randint(1, 3)):
            step()
        words = walk.chance.choice(
            [
                ("status", "--json"),
                ("status", "--json"),
                ("check", "--all"),
                ("list", "--json"),
                ("diff",),
                ("coverage", "--json"),
            ]
        )
        served = ask(repo, *words)
        assert served == repo.haft(*words, status=None, env=OFF).stdout, number
        if walk.chance.random() < 0.5:
            for name in ("records", "history"):
                (repo.path / ".git/haft" / name).unlink(missing_ok=True)
            for name in ("syntax", "merges"):
                shutil.rmtree(repo.path / ".git/haft" / name, ignore_errors=True)
            assert served == repo.haft(*words, status=None, env=OFF).stdout, number
    assert "Traceback" not in (sandbox.daemon_directory / "daemon.log").read_text()


def test_a_change_of_gits_configuration_reloads_only_if_it_can_matter(sandbox, repo, daemon):
    shim = GitShim(sandbox)
    for name in ("first", "second"):
        other = repo.clone(name)
        other.decide(f"From {name}", "src/cache.py", implemented=False)
        other.commit()
        repo.git("remote", "add", "-f", name, other.path.as_uri())
    repo.decide("Source", "src/")
    repo.write_all({"src/new.log": "", "../ignore": "*.log"})
    assert "From first" in ask(repo, "why", "src/cache.py")
    surveys = shim.count(f"{repo.path} diff-files")
    repo.git("config", "branch.main.remote", "second")
    assert "From second" in ask(repo, "why", "src/cache.py")
    assert errors(repo) == [("added", "src/new.log")]
    assert shim.count(f"{repo.path} diff-files") == surveys > 0
    repo.git("config", "core.excludesFile", str(sandbox.directory / "ignore"))
    assert errors(repo) == []


def test_a_record_has_the_author_that_git_would_name_now(sandbox, repo, daemon):
    def owner(title, env=None):
        (path,) = repo.json("decide", title, env=env)["written"]
        return (repo.path / path).read_text()

    assert "tester@example.com" in owner("One")
    assert "given@example.com" in owner("Two", {"GIT_AUTHOR_EMAIL": "given@example.com"})
    assert "tester@example.com" in owner("Three")
    repo.git("config", "user.email", "local@example.com")
    assert "local@example.com" in owner("Four")
    (repo.path / ".git/other").write_text("[user]\nemail = other@example.com\n")
    repo.git("config", "includeIf.onbranch:other.path", "other")
    assert "local@example.com" in owner("Five")
    repo.git("switch", "-qc", "other")
    assert "other@example.com" in owner("Six")
