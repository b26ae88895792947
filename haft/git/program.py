"""The git program, run so that it executes nothing that a repository names and takes no lock."""

import os
import re
import subprocess
from collections.abc import Generator, Iterable, Mapping
from copy import copy

from haft.errors import HaftError

SYNC_ACTION = "haft sync"
"""What the reflog says of a sync, and what haft's hooks know one by."""

# A hook inherits GIT_DIR, GIT_INDEX_FILE and more, which would point git at the wrong place.
_INHERITED = ("GIT_CONFIG_", "GIT_AUTHOR_", "GIT_ATTR_NOSYSTEM", "GIT_EXEC_PATH")
FOR_THE_NETWORK = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_HTTP_", "GIT_PROXY_", "GIT_TERMINAL_PROMPT")
_SETTINGS = {"core.fsmonitor": "false", "core.trustctime": "true", "core.safecrlf": "false"}
# A partial clone would fetch what it lacks. A setting for one protocol would outrank `protocol.allow`.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none"}
_NOISE = re.compile(r"hint:|To |Done$|error: failed to push|Please make sure|and the repository exists|Aborting")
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
        """For a hook, which git tells of the index that is being committed."""
        other = copy(self)
        other.env = self.env | {name: env[name] for name in ("GIT_INDEX_FILE",) if name in env}
        return other

    def start(self, *arguments: str) -> Running:
        """Start a command, so that several can run at once."""
        try:
            process = subprocess.Popen(
                ["git", "-C", self._directory, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self.env,
            )
        except FileNotFoundError:
            raise HaftError("the git program is not on PATH", "Install git 2.31 or later") from None
        return Running(process, arguments[0])

    def run(self, *arguments: str) -> str:
        return self.start(*arguments).output()


class Running:
    def __init__(self, process: subprocess.Popen[bytes], name: str) -> None:
        self._process = process
        self._name = name

    def output(self, feed: Iterable[str] = (), *, allow: int = 0) -> str:
        """Wait for the command, after feeding it NUL-terminated words. `allow` is a further good exit status."""
        out, err = self._process.communicate(os.fsencode("".join(f"{word}\0" for word in feed)))
        if self._process.returncode not in (0, allow):
            lines = os.fsdecode(err).splitlines() or [f"exit status {self._process.returncode}"]
            cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
            raise HaftError(
                f"git {self._name} failed: {without_credentials(cause.removeprefix('fatal: '))}",
                "See what `git status` says here",
            )
        return os.fsdecode(out)

    def stream(self) -> Generator[str]:
        """As `words`, but while the command runs. Closing the generator ends the command."""
        assert self._process.stdout
        rest = b""
        try:
            while chunk := os.read(self._process.stdout.fileno(), 1 << 16):
                *words, rest = (rest + chunk).split(b"\0")
                yield from map(os.fsdecode, words)
        except BaseException:
            self._process.kill()
            self._process.communicate()
            raise
        self.output()

    def words(self, feed: Iterable[str] = (), *, allow: int = 0) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.output(feed, allow=allow).split("\0")[:-1]


def pathspecs(paths: Iterable[str]) -> list[str]:
    """Arguments that limit a command to these paths. The empty path is the whole work tree."""
    wanted = list(paths)
    return ["--"] if "" in wanted else ["--", *(f":(literal){path}" for path in wanted)]


def gist(said: str, urls: Iterable[str]) -> str:
    """Git's complaint, on one line."""
    lines = [" ".join(line.split()) for line in without_credentials(said, urls).splitlines()]
    lines = [re.sub(r"^(?:fatal|error): ", "", line) for line in lines if line and not _NOISE.match(line)]
    return "; ".join(lines[:_LINES_QUOTED]).rstrip(".") or "git gave no reason"


def without_credentials(text: str, urls: Iterable[str] = ()) -> str:
    """Text with no URL's user, password or query. Those of `urls` go too where they stand alone."""
    text = re.sub(r"(?<!file://)(?<=://)(?!git@)\S*@|(?<=\w)\?[^\s'\"]*=[^\s'\"]*", "", text)
    for url in urls:
        if found := re.search(r"(?<!file)://([^:@]*:)?(.*)@", url):
            for secret in re.split(r"[/@?#]", found[2]):
                text = text.replace(secret, "***") if len(secret) > 3 else text
    return text
