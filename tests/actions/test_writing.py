import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from haft import writes
from haft.errors import HaftError


@pytest.mark.usefixtures("either_host")
def test_writers_at_once_lose_nothing(repo):
    name = repo.decide("Many")
    files = [f"src/file{number}.py" for number in range(8)]
    repo.write_all(dict.fromkeys(files, "1"))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda file: repo.haft("bind", name, file), files))
    assert (sorted(repo.decision(name)["bindings"]), repo.findings("added")) == (files, [])


KILLED_AT = """
import os, sys
from haft.client import main
replace, count = os.replace, iter(range(int(sys.argv.pop(1)), -1, -1))
os.replace = lambda old, new: replace(old, new) if "/.git/" in new or next(count) else os.kill(os.getpid(), 9)
main()
"""


@pytest.mark.parametrize("step", [0, 1])
def test_a_killed_writer_loses_nothing(repo, step):
    name = repo.decide("Cache", "src/cache.py")
    repo.write("src/cache.py", "2")
    before = repo.json("check")
    repo.run(sys.executable, "-c", KILLED_AT, str(step), "bind", name, "src/retry.py", status=-9)
    assert repo.json("check") == before
    repo.haft("bind", name, "src/retry.py")
    assert repo.decision(name)["bindings"] == ["src/cache.py", "src/retry.py"]
    assert repo.drift() == [("modified", "src/cache.py")]
    assert list(repo.path.glob(".haft/**/*.tmp")) == []


def test_an_edit_made_meanwhile_is_not_overwritten(tmp_path):
    (tmp_path / "old").write_bytes(b"saved by an editor")
    planned = [writes.Write(str(tmp_path / "new"), b"x"), writes.Write(str(tmp_path / "old"), b"x", b"as haft read it")]
    with pytest.raises(HaftError, match="changed while"):
        writes.apply(planned)
    assert os.listdir(tmp_path) == ["old"]


def test_nothing_is_written_through_a_link(sandbox, repo):
    outside = sandbox.directory / "outside"
    outside.mkdir()
    (repo.path / ".haft").symlink_to(outside)
    assert "symbolic link" in repo.refuses("decide", "Anything")
    assert list(outside.iterdir()) == []
    assert [found["path"] for found in repo.findings("invalid_record")] == [".haft"]


def test_decisions_of_two_branches_on_one_day_both_survive(repo):
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.decide("The same title", "src/cache.py")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert (len(repo.json("list")["decisions"]), repo.json("check")["summary"]["errors"]) == (2, 0)


def test_a_closed_pipe_is_no_error(repo):
    repo.decide("Cache", "src/cache.py")
    read_end, write_end = os.pipe()
    os.close(read_end)
    with os.fdopen(write_end, "w") as closed:
        done = subprocess.run(
            ["haft", "list"], cwd=repo.path, env=repo.sandbox.env, stdout=closed, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr) == (0, b"")
