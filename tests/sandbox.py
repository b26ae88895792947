"""Real repositories and processes in a sealed HOME, for tests and benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
from enum import Enum, auto
from functools import cache
from pathlib import Path

from tests.forks.startup.sitecustomize import SERVERS

PROJECT = Path(__file__).parent.parent
DRIFT = {"modified", "file_missing", "symbol_missing", "added"}
REAL_START = {SERVERS: None}
"""As the `env` of a command, this starts it anew where it would be forked."""


class Forking(Enum):
    """Which haft processes are forks."""

    ALL = auto()
    COMMANDS = auto()
    """Those that the test runs itself, and not those of a hook or a script."""
    SETUP = auto()
    """Those that set a test up, watch the daemon or give the expected answer."""


class Sandbox:
    """A HOME, a git identity and a place for a daemon's socket. The daemon is off until `use_daemon`.

    With `forks`, a haft process is forked wherever that does what a real start would, as far as `forking` allows.
    """

    def __init__(self, directory, scripts=None, forks=None, forking=Forking.ALL):
        self.forks = forks
        self.forking = forking
        self.directory = Path(directory).resolve()
        self.scripts = Path(scripts or Path(sys.executable).parent)
        self.home = self.directory / "home"
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(
            "[user]\nname = Tester\nemail = tester@example.com\n"
            "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
            '[protocol "file"]\nallow = always\n'
            f"[init]\ntemplateDir = {self._template()}\n"
        )
        self.env = {
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.directory),
            "PATH": os.pathsep.join([str(self.scripts), str(Path(shutil.which("git")).parent), "/usr/bin", "/bin"]),
            "GIT_CONFIG_NOSYSTEM": "1",
            "LANG": "C.UTF-8",
            "HAFT_DAEMON": "off",
            "HAFT_DEBUG": "1",
        }
        if forks and forking is Forking.ALL:
            self.env |= forks.env
        self.top = Repo(self, self.directory)

    def _template(self):
        """What git puts in a new repository, without the sample hooks, which are most of its files."""
        template = self.home / ".git-template"
        for name in ("hooks", "info"):
            (template / name).mkdir(parents=True)
        (template / "info/exclude").touch()
        return template

    def add_programs(self, paths):
        """Put these programs on the PATH, ahead of the system's own."""
        if not paths:
            return
        links = self.directory / "needed"
        links.mkdir()
        for path in map(Path, paths):
            (links / path.name).symlink_to(path)
        self.env["PATH"] = self.env["PATH"].replace(os.pathsep, f"{os.pathsep}{links}{os.pathsep}", 1)

    def repo(self, name="repo", files=None):
        repo = Repo(self, self.directory / name)
        repo.path.mkdir(parents=True)
        repo.git("init", "-q")
        if files:
            repo.write_all(files)
            repo.commit("Start")
        return repo

    def team(self, files, *names):
        """A bare remote with one commit, and a clone of it for each name."""
        first = self.repo("first", files)
        first.haft("init", "--no-hooks", env=self.forked)
        first.commit("Set up haft")
        remote = first.clone("remote.git", "--bare")
        clones = [remote.clone(name) for name in names]
        for name, clone in zip(names, clones, strict=True):
            clone.git("config", "user.name", name)
            clone.git("config", "user.email", f"{name}@example.com")
        return remote, *clones

    @property
    def forked(self):
        """The `env` for a command that is not what the test is about. It is empty if a PYTHONPATH is set already."""
        return self.forks.env if self.forks and "PYTHONPATH" not in self.env else {}

    def use_daemon(self, *options):
        self.env.pop("HAFT_DAEMON", None)
        return self.top.json("daemon", "start", *options)["pid"]

    def daemon_status(self):
        # A preloaded library would rule out a fork.
        return self.top.json("daemon", "status", env=self.forked | {"LD_PRELOAD": None})

    @property
    def daemon_directory(self):
        from haft.system.places import daemon_directory

        return Path(daemon_directory(self.env))

    def close(self):
        if self.daemon_directory.exists():
            self.top.haft("daemon", "stop", status=None, env=self.forked)


class Repo:
    def __init__(self, sandbox, path):
        self.sandbox = sandbox
        self.path = path

    def run(self, *words, status=0, env=None, cwd="", **options):
        merged = {name: value for name, value in (self.sandbox.env | (env or {})).items() if value is not None}
        done = None
        # A fork always has a session of its own.
        if self.sandbox.forks and options.keys() <= {"start_new_session"}:
            done = self.sandbox.forks.run(words, self.path / cwd, merged)
        if done is None:
            done = subprocess.run(
                words,
                cwd=self.path / cwd,
                env=merged,
                capture_output=True,
                text=True,
                errors="surrogateescape",
                check=False,
                **options,
            )
        assert status in {None, done.returncode}, f"{words}: exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def git(self, *words, **options):
        return self.run("git", *words, **options).stdout

    def haft(self, *words, env=None, **options):
        if self.sandbox.forking is Forking.COMMANDS:
            env = self.sandbox.forked | (env or {})
        return self.run(str(self.sandbox.scripts / "haft"), *words, env=env, **options)

    def json(self, *words, status=None, **options):
        done = self.haft(*words, "--json", status=status, **options)
        assert status is not None or done.returncode != 2, done.stderr
        answer = json.loads(done.stdout)
        if "PYTEST_CURRENT_TEST" in os.environ:  # A benchmark would time this too.
            validate(words, answer)
        return answer

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def write_all(self, files):
        for name, content in files.items():
            self.write(name, content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write(name, text.replace(old, new))

    def head(self, ref="HEAD"):
        return self.git("rev-parse", ref).strip()

    def commit(self, message="Change", **options):
        """Commit everything. Returns what the hooks printed."""
        self.git("add", "-A")
        return self.run("git", "commit", "-q", "--allow-empty", "-m", message, **options).stderr

    def clone(self, name, *options):
        self.sandbox.top.git("clone", "-q", *options, self.path.as_uri(), name)
        return Repo(self.sandbox, self.sandbox.directory / name)

    def decide(self, title, *bindings, implemented=True):
        files = [word for binding in bindings for word in ("--file", binding)]
        # With the daemon on, a forked command could start a forked daemon.
        env = self.sandbox.forked if self.sandbox.env.get("HAFT_DAEMON") == "off" else None
        return self.json("decide", title, *files, *(["--implemented"] if implemented else []), env=env)["id"]

    def findings(self, *kinds, **options):
        return [found for found in self.json("check", **options)["findings"] if not kinds or found["kind"] in kinds]

    def errors(self, *words):
        return [found for found in self.json("check", *words)["findings"] if found["severity"] == "error"]

    def drift(self, **options):
        return sorted(
            (found["kind"], found["path"]) for found in self.findings(*DRIFT, **options) if found["severity"] == "error"
        )

    def decision(self, name):
        return self.json("show", name)

    def snapshot(self):
        """Every file outside the git directory, with its content."""
        files = (file for file in self.path.rglob("*") if ".git" not in file.relative_to(self.path).parts)
        return {file: file.read_bytes() if file.is_file() else None for file in files}

    def refuses(self, *words, **options):
        """Assert that a command fails as bad input should. Returns its one line."""
        before = self.snapshot()
        done = self.haft(*words, status=2, **options)
        assert (done.stdout, done.stderr.count("\n"), done.stderr[:6]) == ("", 1, "haft: "), done.stderr
        assert self.snapshot() == before
        return done.stderr


def validate(words, answer):
    """Hold the answer to a command line to docs/schema.json."""
    from haft.cli.commands import ALIASES

    words = [str(word) for word in words]
    while words[0] == "-C":
        del words[:2]
    first, pair = ALIASES.get(words[0], words[0]), ".".join(words[:2])
    entry = "Error" if "error" in answer else pair if pair in schema()["$defs"] else first
    if "sarif" not in words:
        validator(entry).validate(answer)


@cache
def schema():
    return json.loads((PROJECT / "docs/schema.json").read_text())


@cache
def validator(entry):
    from jsonschema import Draft202012Validator

    return Draft202012Validator({"$defs": schema()["$defs"], "$ref": f"#/$defs/{entry}"})


def record(name, *bindings, status="implemented", extra=""):
    """A decision as a person would write it."""
    files = "".join(f"  - {binding}\n" for binding in bindings)
    return f"---\nid: {name}\ntitle: About {name}\nstatus: {status}\naffected_files:\n{files}{extra}---\nBecause.\n"


def evidence(decision, verdict="supports", level=3, kind="test", extra=""):
    fields = f"decision: {decision}\nverdict: {verdict}\ncongruence_level: {level}\nevidence_type: {kind}\n"
    return f"---\n{fields}{extra}---\n"


def eventually(condition):
    """Wait for something that another process does. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 60
    while True:
        asked = time.monotonic()
        if result := condition():
            return result
        now = time.monotonic()
        assert now < deadline, "it never happened"
        # A condition that runs a command is asked less often, to leave the cores to what it waits for.
        time.sleep(min(0.02 + 2 * (now - asked), 0.25))
