"""Which remote and branches a work tree shares its records through, as of the last fetch."""

import os
from functools import cached_property

from haft.git.repository import Repository


class Remote:
    def __init__(self, repo: Repository, name: str, team_branch: str = "") -> None:
        self._repo = repo
        self.name = name
        self._team_branch = team_branch

    @cached_property
    def tips(self) -> dict[str, str]:
        """The commit of each of its branches."""
        return self._repo.objects.branches(f"refs/remotes/{self.name}/")

    @cached_property
    def default_branch(self) -> str:
        prefix = f"refs/remotes/{self.name}/"
        name = self._repo.objects.symbolic_target(prefix + "HEAD").removeprefix(prefix)
        return name if name in self.tips else ""

    @property
    def team(self) -> str:
        guesses = [name for name in ("main", "master") if name in self.tips] or list(self.tips)[: len(self.tips) == 1]
        return self._team_branch or self.default_branch or next(iter(guesses), "")

    def label(self, branch: str) -> str:
        return f"{self.name}/{branch}"


def own_branch(repo: Repository) -> str:
    return repo.branch().removeprefix("refs/heads/")


def remote_name(repo: Repository) -> str:
    """The remote that this branch fetches from, else `origin`, else the first. It is "" if there is none."""
    return _first_known(repo, repo.config.get(f"branch.{own_branch(repo)}.remote"), "origin", *_names(repo))


def push_remote_name(repo: Repository) -> str:
    chosen = repo.config.get(f"branch.{own_branch(repo)}.pushremote"), repo.config.get("remote.pushdefault")
    return _first_known(repo, *chosen, remote_name(repo))


def configured_upstream(repo: Repository) -> str:
    branch = own_branch(repo)
    is_remote = repo.config.get(f"branch.{branch}.remote") in _names(repo)
    return repo.config.get(f"branch.{branch}.merge", "").removeprefix("refs/heads/") if is_remote else ""


def tracking_refspecs(repo: Repository, name: str) -> list[str]:
    specs = repo.all_values(f"remote.{name}.fetch")
    return [spec for spec in specs if spec.startswith("^") or f":refs/remotes/{name}/" in spec]


def stamp(repo: Repository, name: str) -> list[object]:
    """Changes whenever one of a remote's branches does: git replaces the file of a ref that it changes."""
    found: list[object] = []
    pending = [os.path.join(repo.common_dir, "packed-refs"), os.path.join(repo.common_dir, "refs", "remotes", name)]
    for path in pending:
        try:
            status = os.stat(path)
            found.append((path, status.st_ino, status.st_mtime_ns, status.st_size))
            with os.scandir(path) as entries:
                for entry in entries:
                    found.append(entry.inode())
                    if entry.is_dir():
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue
    return found


def _names(repo: Repository) -> list[str]:
    return [
        key[len("remote.") : -len(".url")] for key in repo.config if key.startswith("remote.") and key.endswith(".url")
    ]


def _first_known(repo: Repository, *candidates: str | None) -> str:
    known = _names(repo)
    return next((name for name in candidates if name in known), "")
