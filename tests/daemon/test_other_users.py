"""Other Unix users, played by forks of this process that drop root."""

import os
import pickle
import subprocess

import pytest

from haft import build, wire
from haft.daemon import shared
from haft.errors import HaftError
from haft.system import places
from tests.sandbox import eventually

pytestmark = [
    pytest.mark.needs("root"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
READERS = 54_321


def as_other_user(action, *groups):
    """What an action returns, or the error that it raises as text."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            os.setgroups(groups)
            os.setgid(54_000)
            os.setuid(54_000)
            os.write(writing, pickle.dumps(action()))
        except (OSError, HaftError) as error:
            os.write(writing, pickle.dumps(f"refused: {error}"))
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(pid, 0)
    with open(reading, "rb") as answer:
        return pickle.load(answer)


def test_a_developers_daemon_is_theirs_alone_even_if_its_modes_are_opened(sandbox, daemon):
    path, request = sandbox.daemon_directory / places.SOCKET_NAME, [wire.STATUS, build().encode()]
    sandbox.directory.chmod(0o755)
    assert "Permission denied" in as_other_user(lambda: wire.exchange(str(path), request, 30))
    for opened in (path, path.parent):
        opened.chmod(0o777)
    assert as_other_user(lambda: wire.exchange(str(path), request, 30)).startswith("refused")
    assert wire.exchange(str(path), request, 30)[0] == wire.DONE
    path.parent.chmod(0o700)


def test_the_group_reads_results_and_can_do_nothing_else(sandbox, repo):
    repo.decide("Cache", "src/cache.py")
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.haft("repos", "add", ".", "--every", "366d")
    repo.haft("repos", "scan", status=1)
    sandbox.directory.chmod(0o755)
    path, config = str(sandbox.directory / "shared.sock"), sandbox.home / ".config/haft/config.toml"
    before = config.read_bytes()
    command = [sandbox.scripts / "haft", "daemon", "run", "--share-with", str(READERS), "--shared-socket", path]
    with subprocess.Popen(command, env=sandbox.env, stderr=subprocess.DEVNULL) as service:
        try:
            eventually(lambda: sandbox.daemon_status()["running"])
            assert repo.json("repos", "list", "--socket", path) == repo.json("repos", "list")
            assert as_other_user(lambda: shared.read_detail(path, "repo", None).errors, READERS) == 1
            removal = wire.Request(["repos", "remove", "repo"], "/", sandbox.env).encode()
            for request in ([wire.RUN, build().encode(), *removal], [wire.STATUS, b""], [b"show", b"../..", b""]):
                assert as_other_user(lambda request=request: wire.exchange(path, request, 30), READERS)[0] == b"refused"
            for private in (config, sandbox.home / ".local/state/haft/repos/last-good.toml"):
                assert "Permission denied" in as_other_user(private.read_bytes, READERS)
            assert "Permission denied" in as_other_user(lambda: shared.read_listing(path))
            os.chmod(path, 0o666)
            assert as_other_user(lambda: shared.read_listing(path)).startswith("refused")
        finally:
            service.terminate()
    assert (config.read_bytes(), os.path.exists(path)) == (before, False)
