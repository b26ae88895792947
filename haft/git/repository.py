"""Where a repository is, and how it is configured."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
lazy import re

from haft import writes
from haft.errors import HaftError
from haft.git.program import Git, pathspecs
lazy from haft.git.objects import Objects
lazy from haft.git.survey import Survey

_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


def find_root(directory: str, *, or_bare: bool = False) -> str:
    """The top of the work tree that holds a directory, or else a bare repository."""
    current = directory
    while not os.path.lexists(os.path.join(current, ".git")):
        is_git_dir = all(os.path.exists(os.path.join(current, name)) for name in ("HEAD", "objects", "refs"))
        if is_git_dir and os.path.basename(current) != ".git":
            if or_bare:
                break
            raise HaftError(f"{current} is a bare repository", "Read one of its commits with `haft check --ref HEAD`")
        above = os.path.dirname(current)
        if above == current:
            raise HaftError(f"{directory} is not in a git work tree", "Change to a repository, or run `git init`")
        current = above
    return current


def is_bare(root: str) -> bool:
    return not os.path.lexists(os.path.join(root, ".git"))


def settings_source(env: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """The variables that decide which configuration git reads."""
    names = [name for name in env if name in {"HOME", "XDG_CONFIG_HOME"} or name.startswith("GIT_CONFIG_")]
    return tuple(sorted((name, env[name]) for name in names if name != "GIT_CONFIG_PARAMETERS"))


class Repository:
    """One work tree with its git directory, and the configuration as it was when this was opened."""

    def __init__(self, root: str, env: Mapping[str, str], *, is_unattended: bool = False) -> None:
        self.root = root
        self.is_unattended = is_unattended
        """Whether a schedule opened it, and not a person. Then nothing that it names may run, nor be fetched."""
        self._env = env
        self.filtering_git = Git(root, env)
        """Runs the user's clean filters, so it is for the caller's process only."""
        listing = self.filtering_git.start("config", "--list", "--show-origin", "-z")
        try:
            self.git_dir, self.common_dir = self._locate()
        finally:
            words = listing.words(allow=128)
        self._origins = {origin.removeprefix("file:") for origin in words[::2] if origin.startswith("file:")}
        # A key with no value is a boolean that is true.
        pairs = self._pairs = [word.partition("\n") for word in words[1::2]]
        self.config = {key: value if has_value else "true" for key, has_value, value in pairs}
        self._refuse_unreadable_formats()
        drivers = {key.rpartition(".")[0] for key in self.config if key.startswith("filter.")}
        off = {"clean": "", "process": "", "required": "false"}
        self.git = Git(root, env, {f"{driver}.{key}": value for driver in drivers for key, value in off.items()})
        self.cache_dir = os.path.join(self.git_dir, "haft")
        self._author: tuple[object, str] | None = None
        """The last answer of `author`, with what it depends on."""
        self.early_survey: Survey | None = None
        """A survey of the whole work tree that was started ahead of the first WorkTree, which takes it."""

    def _locate(self) -> list[str]:
        places = (
            "--git-dir",
            "--git-common-dir",
            "--git-dir" if is_bare(self.root) else "--show-toplevel",
        )
        *found, top = self.filtering_git.run("rev-parse", "--path-format=absolute", *places).split("\n")[:-1]
        if len(found) != 2:
            raise HaftError("git did not say where this repository is", "haft needs git 2.31 or later")
        if not os.path.samefile(top, self.root):
            raise HaftError(f"{self.root}/.git is not this directory's repository", f"Run haft in {top}")
        return found

    def _refuse_unreadable_formats(self) -> None:
        for key, readable in (("extensions.objectformat", "sha1"), ("extensions.refstorage", "files")):
            if (value := self.config.get(key, readable)) != readable:
                raise HaftError(
                    f"this repository has {key} = {value}, which pygit2 cannot read", f"Use a clone with {readable}"
                )

    @cached_property
    def hooks_dir(self) -> str | None:
        """Where git looks for hooks. None if `core.hooksPath` is empty or leads through a file."""
        if "core.hookspath" not in self.config:
            return os.path.realpath(os.path.join(self.common_dir, "hooks"))
        if not self.config["core.hookspath"]:
            return None
        # Git refuses to make a path absolute if it leads through a file, as `.git/hooks` does in a linked work tree.
        path = os.path.join(self.root, self.git.run("rev-parse", "--git-path", "hooks").removesuffix("\n"))
        existing = path
        while not os.path.exists(existing):
            existing = os.path.dirname(existing)
        return os.path.realpath(path) if os.path.isdir(existing) else None

    @cached_property
    def objects(self) -> Objects:
        # Importing pygit2 takes as long as a whole check, and many checks need no object.

        return Objects(self.git_dir, self.common_dir)

    @property
    def has_opened_objects(self) -> bool:
        return "objects" in vars(self)

    @property
    def is_sparse(self) -> bool:
        return self.is_on("core.sparsecheckout")

    @property
    def is_partial(self) -> bool:
        return any(key.endswith((".promisor", ".partialclone")) for key in self.config)

    @property
    def is_shallow(self) -> bool:
        return os.path.exists(os.path.join(self.common_dir, "shallow"))

    def lacks_history(self, head: str) -> bool:
        """Whether a partial clone is without any object of a commit or its first parents."""
        listing = ("rev-list", "--objects", "--quiet", "--missing=print", "--first-parent", head)
        return self.is_partial and bool(self.git.run(*listing))

    def all_values(self, key: str) -> list[str]:
        return [value for name, _, value in self._pairs if name == key]

    def is_on(self, key: str) -> bool:
        return self.config.get(key, "").lower() in {"true", "yes", "on", "1"}

    def branch(self) -> str:
        """The full name of the branch that is checked out, or "" when HEAD is detached."""
        head = os.fsdecode(writes.read(os.path.join(self.git_dir, "HEAD")) or b"")
        return head[4:].strip() if head.startswith("ref:") else ""

    def index_stamp(self) -> tuple[int, ...]:
        """Changes whenever git replaces the index."""
        try:
            status = os.stat(os.path.join(self.git_dir, "index"))
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def is_rebasing(self) -> bool:
        return any(os.path.isdir(os.path.join(self.git_dir, name)) for name in ("rebase-merge", "rebase-apply"))

    def operation(self) -> str:
        """The git command that the user has begun and has to finish, if any."""
        marks = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
        begun = (name for mark, name in marks.items() if os.path.exists(os.path.join(self.git_dir, mark)))
        return "rebase" if self.is_rebasing() else next(begun, "")

    def is_busy(self) -> bool:
        """Whether a git command is changing the work tree right now."""
        return os.path.exists(os.path.join(self.git_dir, "index.lock"))

    def author(self, env: Mapping[str, str]) -> str:
        """`Name <email>` as git would put it on a commit made with this environment, or ""."""
        given = dict(env), dict(self.config)
        if self._author and self._author[0] == given:
            return self._author[1]
        identity = Git(self.root, env).start("var", "GIT_AUTHOR_IDENT").output(allow=128)
        author = identity[: identity.rfind(">") + 1]
        # Git may also take it from the system, or from an included file that `config` does not show yet.
        is_configured = {"user.name", "user.email"} <= self.config.keys()
        if is_configured and not any(key.startswith("include") for key in self.config):
            self._author = given, author
        return author

    def fetch(self, commit: str, paths: Collection[str]) -> bool:
        """In a partial clone, have git fetch some files of a commit, as it would to show them.

        Returns whether the clone is partial.
        """
        if may_fetch := self.is_partial and not self.is_unattended:
            limit = pathspecs(paths if len(paths) <= 1000 else [""])
            Git(self.root, self._env, online=True).run("diff-tree", "-r", "--numstat", _EMPTY_TREE, commit, *limit)
        return may_fetch

    def commit_named(self, ref: str) -> str:
        check = self.git.start("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if not (commit := check.output(allow=1).strip()):
            raise HaftError(
                f'this clone has no commit called "{ref}"', "Fetch it first, as with `git fetch origin main`"
            )
        return commit

    def staged(self, places: Iterable[str]) -> dict[str, str]:
        """The blob of each file that the commit under way adds or changes."""
        options = ("--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--diff-filter=AMT")
        words = self.git.with_index(self._env).start("diff", *options, *pathspecs(places)).words()
        return {path: about.split()[3] for about, path in zip(words[::2], words[1::2], strict=True)}

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        """The path, line and text of each word in the tracked files that an extended pattern matches, in any case."""
        options = ("-I", "-z", "-n", "-o", "-i", "-w", "-E", "--no-column", "--no-color", "--no-recurse-submodules")
        found = self.git.start("grep", *options, *(["--cached"] if self.is_sparse else []), "-e", pattern).output(
            allow=1
        )
        return [(path, int(line), match) for path, line, match in re.findall(r"([^\0]+)\0(\d+)\0(.*)\n", found)]

    def set_config(self, key: str, value: str) -> None:
        self.git.run("config", "--local", "--replace-all", key, value)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that an ignore rule matches, tracked or not."""
        # `./` keeps a leading colon from being read as pathspec magic.
        feed = [f"./{path}" for path in paths]
        if not feed:
            return set()
        check = self.git.start("check-ignore", "--no-index", "--stdin", "-z")
        return {word[2:] for word in check.words(feed, allow=1)}

    def attribute_files(self) -> list[str]:
        """The files outside the work tree that give its paths attributes."""
        own = os.path.join(self.common_dir, "info", "attributes")
        return [own, self._user_file("core.attributesfile", "attributes"), "/etc/gitattributes"]

    def setting_files(self) -> list[str]:
        """The files outside the work tree, present or not, that an answer depends on (HEAD and the index aside)."""
        includes = [value for key, value in self.config.items() if key.startswith("include") and key.endswith(".path")]
        files = {
            *self._origins,
            *self.attribute_files(),
            *(self._expand(path) for path in includes),
            self._user_file("core.excludesfile", "ignore"),
            self._user_file("", "config"),
            self._env.get("GIT_CONFIG_GLOBAL") or self._expand("~/.gitconfig"),
            os.path.join(self.git_dir, "config.worktree"),
            os.path.join(self.common_dir, "info", "exclude"),
            os.path.join(self.common_dir, "shallow"),
        }
        return sorted(os.path.join(self.root, file) for file in files)

    def _user_file(self, key: str, name: str) -> str:
        default = os.path.join(self._env.get("XDG_CONFIG_HOME") or "~/.config", "git", name)
        return self._expand(self.config.get(key, default))

    def _expand(self, path: str) -> str:
        return os.path.join(self.root, self._env.get("HOME", "") + path[1:] if path.startswith("~/") else path)
