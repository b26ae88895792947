"""The git program, run so that it executes nothing that a repository names and takes no lock."""

import os
from collections.abc import Collection, Generator, Iterable, Mapping
lazy import re
lazy from copy import copy

from haft import processes
from haft.errors import HaftError

SYNC_ACTION = "haft sync"
"""The reflog action of a sync. haft's hooks recognise a sync by it."""

# A hook inherits GIT_DIR, GIT_INDEX_FILE and more, which would point git at the wrong place.
_INHERITED = ("GIT_CONFIG_", "GIT_AUTHOR_", "GIT_ATTR_NOSYSTEM", "GIT_EXEC_PATH")
FOR_THE_NETWORK = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_HTTP_", "GIT_PROXY_", "GIT_TERMINAL_PROMPT")
_SETTINGS = {"core.fsmonitor": "false", "core.trustctime": "true", "core.safecrlf": "false"}
# This keeps a partial clone from fetching what it lacks. The setting `protocol.allow` is not enough, because
# the user's setting for a single protocol outranks it.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none"}
_NOISE = r"hint:|To |Done$|error: failed to push|Please make sure|and the repository exists|Aborting"
_LINES_QUOTED = 4


class Git:
    def __init__(
        self, directory: str, env: Mapping[str, str], settings: Mapping[str, str] | None = None, *, online: bool = False
    ) -> None:
        self._directory = directory
        self.env = {k: v for k, v in env.items() if not k.startswith("GIT_") or k.startswith(_INHERITED)}
        self.env.pop("GIT_CONFIG_PARAMETERS", None)
        if online:
            self.env |= {name: value for name, value in env.items() if name.startswith(FOR_THE_NETWORK)}
        self.env |= {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"} | ({} if online else _OFFLINE)
        # Unlike `-c`, these variables take any key, even a filter's name with a `=` in it.
        inherited = self.env.get("GIT_CONFIG_COUNT", "")
        count = int(inherited) if inherited.isdecimal() else 0
        for key, value in {**_SETTINGS, **(settings or {})}.items():
            self.env |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
            count += 1
        self.env["GIT_CONFIG_COUNT"] = str(count)

    def with_index(self, env: Mapping[str, str]) -> Git:
        """A copy that reads the index which is being committed. Git names that index in a hook's environment."""
        other = copy(self)
        other.env = self.env | {name: env[name] for name in ("GIT_INDEX_FILE",) if name in env}
        return other

    def start(self, *arguments: str) -> Running:
        """Start a command, so that several can run at once."""
        try:
            process = processes.Piped(["git", "-C", self._directory, *arguments], self.env)
        except FileNotFoundError:
            raise HaftError("the git program is not on PATH", "Install git 2.31 or later") from None
        return Running(process, arguments[0])

    def blobs(self, ids: Collection[str]) -> dict[str, bytes]:
        """Those that there are. For a few, this is quicker than to import pygit2."""
        found = {}
        out = self.start("cat-file", "--batch").raw_output("\n".join(ids).encode())
        at = 0
        while at < len(out):
            start = out.index(b"\n", at) + 1
            name, *fields = out[at:start].decode().split()
            at = start
            if len(fields) == 2:
                at += int(fields[1]) + 1
                found[name] = out[start : at - 1]
        return found

    def run(self, *arguments: str) -> str:
        return self.start(*arguments).output()


class Running:
    def __init__(self, process: processes.Piped, name: str) -> None:
        self._process = process
        self._name = name

    def output(self, feed: Iterable[str] = (), *, allow: int = 0) -> str:
        """Wait for the command, after feeding it NUL-terminated words. `allow` is a further good exit status."""
        given = "".join(f"{word}\0" for word in feed)
        return os.fsdecode(self.raw_output(os.fsencode(given), allow=allow))

    def raw_output(self, given: bytes, *, allow: int = 0) -> bytes:
        done = self._process.wait(given)
        if done.status in (0, allow):
            return done.out
        lines = os.fsdecode(done.raw_err).splitlines() or [f"exit status {done.status}"]
        fatal = [line for line in lines if line.startswith("fatal: ")]
        cause = (fatal or lines)[0].removeprefix("fatal: ")
        raise HaftError(f"git {self._name} failed: {without_credentials(cause)}", "See what `git status` says here")

    def stop(self) -> None:
        """End the command, if it has not ended."""
        self._process.kill()

    def stream(self) -> Generator[str]:
        """As `words`, but while the command runs. Closing the generator ends the command."""
        unfinished = b""
        try:
            for chunk in self._process.chunks():
                *words, unfinished = (unfinished + chunk).split(b"\0")
                yield from map(os.fsdecode, words)
        except BaseException:
            self._process.kill()
            raise
        self.output()

    def words(self, feed: Iterable[str] = (), *, allow: int = 0) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.output(feed, allow=allow).split("\0")[:-1]


def pathspecs(paths: Iterable[str]) -> list[str]:
    """Arguments that limit a command to these paths. The empty path is the whole work tree."""
    wanted = list(paths)
    return ["--"] if "" in wanted else ["--", *(f":(literal){path}" for path in wanted)]


def complaint(said: str, urls: Iterable[str]) -> str:
    """The reason that git gave for a failure, on one line."""
    lines = [" ".join(line.split()) for line in without_credentials(said, urls).splitlines()]
    lines = [re.sub(r"^(?:fatal|error): ", "", line) for line in lines if line and not re.match(_NOISE, line)]
    return "; ".join(lines[:_LINES_QUOTED]).rstrip(".") or "git gave no reason"


def without_credentials(text: str, urls: Iterable[str] = ()) -> str:
    """Remove the user, password and query of every URL. The passwords in `urls` are also hidden outside a URL."""
    text = re.sub(r"(?<!file://)(?<=://)(?!git@)\S*@|(?<=\w)\?[^\s'\"]*=[^\s'\"]*", "", text)
    for url in urls:
        if found := re.search(r"(?<!file)://([^:@]*:)?(.*)@", url):
            for secret in re.split(r"[/@?#]", found[2]):
                text = text.replace(secret, "***") if len(secret) > 3 else text
    return text
