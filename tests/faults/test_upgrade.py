import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import haft
from haft import wire
from tests.daemon.clients import CACHE, ON_DEMAND, exchange, log
from tests.sandbox import eventually


@pytest.fixture
def installed(sandbox, drifted):
    """A copy of the package, which the sandbox runs from now on."""
    package = shutil.copytree(Path(haft.__file__).parent, sandbox.directory / "site/haft")
    sandbox.env["PYTHONPATH"] = str(package.parent)
    return package


def install(package, version):
    """Another version, which can be told by its findings."""
    for name, old, new in (("__init__.py", haft.__version__, version), ("findings/kinds.py", '"modified"', '"added"')):
        (package / name).write_text((package / name).read_text().replace(old, new, 1))


def running(sandbox):
    return eventually(lambda: (status := sandbox.daemon_status())["running"] and status)


@pytest.mark.parametrize("version", ["99.0.0", "0.0.1"], ids=["upgrade", "downgrade"])
def test_a_daemon_that_started_by_itself_is_replaced(sandbox, drifted, installed, version):
    del sandbox.env["HAFT_DAEMON"]
    assert drifted.drift() == CACHE
    running(sandbox)
    install(installed, version)

    def is_replaced():
        assert drifted.drift() == [("added", "src/cache.py")]
        return sandbox.daemon_status()["version"] == version

    eventually(is_replaced)
    assert "Traceback" not in log(sandbox)


def test_one_that_was_started_on_purpose_is_done_without(sandbox, drifted, installed):
    pid = sandbox.use_daemon()
    install(installed, "99.0.0")
    assert drifted.drift() == [("added", "src/cache.py")]
    assert sandbox.daemon_status().items() >= {"pid": pid, "requests": 0}.items()
    assert sandbox.use_daemon() != pid


def test_a_daemon_needs_none_of_its_files_once_it_answers(sandbox, drifted, installed):
    """Not for the everyday commands, nor for the scans, which go on after an upgrade."""
    pid = sandbox.use_daemon()
    build = json.loads(exchange(sandbox, wire.STATUS, b"")[1])["build"].encode()
    os.rename(installed, installed.with_name("gone"))
    for line in ("check", "check --format sarif", "diff", "status", "why src/cache.py", "recall cache", "repos list"):
        request = wire.Request(line.split(), str(drifted.path), sandbox.env).encode()
        verdict = exchange(sandbox, wire.RUN, build, *request)[0]
        assert verdict == wire.DONE, log(sandbox)
    assert sandbox.daemon_status()["pid"] == pid


def test_a_daemon_starts_without_what_few_work_trees_need(sandbox):
    """A new module that imports one of these has to join its list in haft/daemon/imports.py."""
    program = "import sys; from haft.daemon import imports; imports.start(); print(*sys.modules)"
    loaded = set(sandbox.top.run(sys.executable, "-c", program).stdout.split())
    assert "haft.cli.commands.check" in loaded
    large = {
        "haft.adopt",
        "haft.facts",
        "haft.merge",
        "haft.syntax.uses.source",
        "markdown_it",
        "re2",
        "tree_sitter_go",
    }
    assert not loaded & large


def test_a_daemon_loads_more_only_from_the_files_that_it_started_with(sandbox, drifted, installed):
    drifted.write_all({"main.go": "package main\n\nfunc main() {}\n"})
    drifted.decide("Entry", "main.go#main")
    drifted.commit()
    sandbox.use_daemon()
    build = json.loads(exchange(sandbox, wire.STATUS, b"")[1])["build"].encode()

    def verdict(line):
        request = wire.Request(line.split(), str(drifted.path), sandbox.env).encode()
        return exchange(sandbox, wire.RUN, build, *request)[0]

    assert verdict("rule list") == verdict("check") == wire.DONE
    for module in ("cli/commands/adopt.py", "syntax/tables/go.py", "syntax/uses/dialects/go.py"):
        (installed / module).write_text(f"open({str(installed / 'mixed')!r}, 'x')")
    assert verdict("adopt") == wire.DIRECT
    # What this edit needs was loaded with the work tree.
    drifted.write("main.go", "package main\n\nfunc main() { panic(1) }\n")
    assert verdict("check") == wire.DONE
    assert not (installed / "mixed").exists()
    assert "Traceback" not in log(sandbox)


@pytest.mark.parametrize(("version", "verdict"), [(b"99.0.0+1", wire.REPLACED), (b"0.0.1+1", wire.DIRECT)])
def test_of_two_installations_the_newer_gets_the_daemon(sandbox, drifted, version, verdict):
    drifted.drift(env=ON_DEMAND)
    running(sandbox)
    assert exchange(sandbox, wire.RUN, version) == [verdict]
    eventually(lambda: sandbox.daemon_status()["running"] == (verdict == wire.DIRECT))


def test_no_system_service_is_written_for_an_installation_that_it_could_not_see(sandbox, namespace):
    namespace.make_read_only("/etc")
    # The service has a /tmp of its own. The sandbox may be anywhere, so the copy cannot go there.
    with tempfile.TemporaryDirectory(dir="/tmp") as site:
        shutil.copytree(Path(haft.__file__).parent, Path(site, "haft"))
        refused = sandbox.top.haft("daemon", "install", "--system", env={"PYTHONPATH": site}, status=2)
    assert "which the service cannot see" in refused.stderr
