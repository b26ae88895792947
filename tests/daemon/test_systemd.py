import os
import socket
import subprocess
from pathlib import Path

import pytest

from haft.system import places
from tests.sandbox import PROJECT, eventually

pytestmark = pytest.mark.needs("systemd-analyze", "systemd-socket-activate")


def test_the_units_pass_verify_as_shipped_and_as_installed(sandbox):
    own = sandbox.top.json("daemon", "install")["written"]
    shared = sandbox.top.json("daemon", "install", "--system", "--group", "devs", "--directory", "units")["written"]
    for options, files in ((["--user"], own), ([], shared), ([], (PROJECT / "systemd").iterdir())):
        assert sandbox.top.run("systemd-analyze", *options, "verify", "--recursive-errors=no", *files).stderr == ""
    text = Path(shared[0]).read_text()
    assert f'ExecStart="{sandbox.scripts}/python' in text
    assert "--share-with devs\n" in text
    sandbox.top.run("systemd-analyze", "security", "--offline=true", "--threshold=20", shared[0])
    Path(own[0]).write_text("[Service]\n")
    assert "did not write it" in sandbox.top.haft("daemon", "install", status=2).stderr


def test_activation_readiness_the_journal_and_a_clean_stop(sandbox, repo):
    sandbox.daemon_directory.mkdir(mode=0o700)
    path, log = sandbox.daemon_directory / places.SOCKET_NAME, sandbox.directory / "journal"
    del sandbox.env["HAFT_DAEMON"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager, log.open("w") as journal:
        manager.bind(str(sandbox.directory / "notify"))
        manager.settimeout(60)
        given = {"NOTIFY_SOCKET": manager.getsockname(), "JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino}"}
        variables = [f"--setenv={name}={value}" for name, value in (sandbox.env | given).items()]
        command = ["systemd-socket-activate", "-l", path, *variables, sandbox.scripts / "haft", "daemon", "run"]
        with subprocess.Popen(command, stderr=journal) as service:
            try:
                eventually(path.exists)
                repo.haft("check")
                assert manager.recv(100) == b"READY=1"
                repo.haft("check")
                status = sandbox.top.json("daemon", "start")
                assert (status["pid"], status["requests"] > 0) == (service.pid, True)
            finally:
                service.terminate()
            assert (manager.recv(100), service.wait(), os.path.exists(path)) == (b"STOPPING=1", 0, True)
    assert "\n<6>stopped\n" in log.read_text()
