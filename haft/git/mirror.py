"""A bare copy of one ref of a remote repository, fetched with nobody there to answer a question."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote

from haft import processes, writes
from haft.errors import HaftError
from haft.git.program import Git, complaint

REF = "refs/haft/scanned"

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
_URL = re.compile(
    r"(?P<scheme>[a-z]+)://(?:(?P<user>[^/?#\s]*)@)?(?P<host>[\w.~-]*|\[[\da-fA-F:.]+\])(?P<port>:\d{1,5})?/[^\s?#][^?#]*"
)
_SCP = re.compile(r"(?:(?P<user>\w[\w.-]*)@)?(?P<host>[\w.-]+):(?![-:]|//)\S+")
_NO_QUESTIONS = {
    "GIT_ALLOW_PROTOCOL": ":".join(_PROTOCOLS),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_SETTINGS = {
    "gc.autoDetach": "false",
    "core.hooksPath": os.devnull,
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "600",
}
_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$HAFT_USERNAME" "$HAFT_PASSWORD"; }; f"""


def is_url(source: str) -> bool:
    """Git takes a source for a URL if it has a colon with no slash before it."""
    return ":" in source.partition("/")[0] and not os.path.splitdrive(source)[0]


def check_url(url: str) -> None:
    """Raises ValueError, which does not quote the URL."""
    found = _URL.fullmatch(url) or _SCP.fullmatch(url)
    parts = found.groupdict() if found and unquote(url).isprintable() else {}
    scheme, host = parts.get("scheme", "ssh"), parts.get("host") or ""
    is_option = any(unquote(each or "").startswith("-") for each in (host, parts.get("user")))
    if not parts or scheme not in _PROTOCOLS or is_option or not (host or scheme == "file"):
        forms = f"user@host:path, or SCHEME://[USER:TOKEN@]host/path with {', '.join(_PROTOCOLS)}"
        raise ValueError(f"the URL should be like {forms}")


def host_of(source: str) -> str:
    found = re.match(r"(?:[\w+.-]+://)?(?:[^/]*@)?([^/]*?)(?::(?!\d+(?:/|$)).*|/.*|$)", source)
    return found[1] if found else ""


class Mirror:
    def __init__(self, path: str, url: str, ref: str, env: Mapping[str, str], timeout: float) -> None:
        self._path, self._url, self._ref, self._timeout = path, url, ref or "HEAD", timeout
        settings, secrets = dict(_SETTINGS), {}
        # Other users can read a command line, so a password goes by way of the environment, and only to its host.
        if (found := _URL.fullmatch(url)) and found["user"] and found["scheme"].startswith("http"):
            self._url = url.replace(f"{found['user']}@", "", 1)
            name, _, password = found["user"].partition(":")
            secrets = {"HAFT_USERNAME": unquote(name), "HAFT_PASSWORD": unquote(password)}
            place = f"credential.{found['scheme']}://{found['host']}{found['port'] or ''}"
            # An empty helper turns the user's own off. They would answer first, and would store this password.
            own = {"credential.helper": ""} if password else {f"{place}.username": unquote(name)}
            settings |= {**own, f"{place}.helper": _HELPER}
        self._env = Git(path, env, settings, online=True).env | _NO_QUESTIONS | secrets

    def fetch(self) -> str:
        """Returns the id that the ref has now. A mirror that git cannot fetch into is made anew."""
        if os.path.isdir(self._path):
            with suppress(_Failed):
                return self._fetch()
        return self.rebuild()

    def rebuild(self) -> str:
        shutil.rmtree(self._path, ignore_errors=True)
        self._run("init", "--quiet", "--bare", "--template=")
        return self._fetch()

    def is_sound(self) -> bool:
        try:
            self._run("fsck", "--no-dangling", "--no-progress")
        except HaftError as error:
            return not isinstance(error, _Failed)
        return True

    def tidy(self) -> None:
        self._run("gc", "--auto", "--quiet")

    def _fetch(self) -> str:
        fetched = self._fetch_ref(self._ref)
        # Git prefers a tag to a branch of the same name, and a tag would never show new drift.
        if b"\ttag '" in fetched and self._run("ls-remote", "--", self._url, f"refs/heads/{self._ref}"):
            fetched = self._fetch_ref(f"refs/heads/{self._ref}")
        return fetched[:40].decode()

    def _fetch_ref(self, ref: str) -> bytes:
        options = ("--quiet", "--no-tags", "--no-auto-gc", "--no-recurse-submodules", "--update-shallow")
        try:
            self._run("fetch", *options, "--", self._url, f"+{ref}:{REF}")
        except _Failed:
            self._require_ref()
            raise
        return writes.read(os.path.join(self._path, "FETCH_HEAD")) or b""

    def _require_ref(self) -> None:
        """Raises HaftError if the fault is the remote's. This needs no mirror."""
        refs = self._run("ls-remote", "--", self._url, git_dir=os.devnull)
        if not refs:
            raise HaftError("the repository is empty", "")
        if not re.search(rf"[\t/]{re.escape(self._ref)}$|^{re.escape(self._ref)}\t", refs, re.MULTILINE):
            raise HaftError(f"the repository has no {'default branch' if self._ref == 'HEAD' else self._ref}", "")

    def _run(self, *arguments: str, git_dir: str = "") -> str:
        done = processes.run(["git", f"--git-dir={git_dir or self._path}", *arguments], self._env, self._timeout)
        if done.status is None:
            raise HaftError(f"git {arguments[0]} took longer than {self._timeout:g} seconds", "")
        if done.status and arguments[0] == "ls-remote":
            raise HaftError(f"it cannot be reached: {complaint(done.err, [self._url])}", "")
        if done.status:
            raise _Failed(f"git {arguments[0]} failed: {complaint(done.err, [self._url])}", "")
        return os.fsdecode(done.out)


class _Failed(HaftError):
    """The fault may be the mirror's: git ended in time, and the remote is not known to be to blame."""
