"""A `git` on the PATH kills sync's whole process group before or after its nth call."""

import itertools
import shutil

import pytest

from tests.sandbox import REAL_START, Repo
from tests.team.conftest import SHARED

KILLER = """#!/bin/sh
case " $* " in *" config --list "*|*" rev-parse "*|*" log "*|*" ls-files "*|*" diff-files "*) exec {git} "$@";; esac
tick() {{ echo >>{count}; [ "$(wc -l <{count})" != "$KILL_AT" ] || {{ [ $PPID = 1 ] || kill -9 -$PPID; exit 1; }}; }}
tick; {git} "$@"; status=$?; tick; exit $status
"""


@pytest.mark.parametrize("options", [[], ["--branch", "records"]])
def test_the_next_sync_finishes_the_job(sandbox, team, options):
    remote, one, two = team
    one.haft("tag", "shared", "theirs")
    one.write("src/other.py", "theirs\n")
    one.commit()
    one.git("push", "-q")
    two.haft("tag", "shared", "committed")
    two.commit()
    two.write("src/cache.py", "stashed\n")
    two.git("stash", "-q")
    two.haft("tag", "shared", "edited")
    new = two.json("decide", "Plan")["path"]
    two.write("src/cache.py", "staged\n")
    two.git("add", "src", SHARED)
    two.write("src/cache.py", "unstaged\n")
    count = sandbox.directory / "count"
    sandbox.top.write("bin/git", KILLER.format(git=shutil.which("git"), count=count))
    (sandbox.directory / "bin/git").chmod(0o755)

    def own_work(repo):
        texts = repo.read("src/cache.py"), repo.git("show", ":src/cache.py"), repo.git("show", "stash:src/cache.py")
        return texts, repo.read(new), {"committed", "edited"} <= set(repo.decision("shared")["tags"])

    before = own_work(two)
    for step in itertools.count(1):
        copy, origin = (
            Repo(sandbox, shutil.copytree(each.path, each.path.with_name(f"{step}{each.path.name}")))
            for each in (two, remote)
        )
        copy.git("remote", "set-url", "origin", origin.path)
        count.write_text("")
        env = {"PATH": f"{sandbox.directory}/bin:{sandbox.env['PATH']}", "KILL_AT": str(step)}
        if step % 8 == 1:
            env |= REAL_START
        status = copy.haft("sync", "--push", *options, env=env, status=None, start_new_session=True).returncode
        assert own_work(copy) == before, step
        copy.haft("sync", "--push", *options)
        assert (own_work(copy), copy.git("status", "--short")) == (before, "MM src/cache.py\n"), step
        branch = options[-1] if options else "main"
        assert origin.head(f"{branch}^{{tree}}") == copy.head("HEAD^{tree}")
        assert sorted(copy.decision("shared")["tags"]) == ["committed", "edited", "theirs"]
        if status != -9:
            break
    assert (status, step > 15) == (0, True)
