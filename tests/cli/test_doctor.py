import os
import signal

from tests.sandbox import record


def problems(repo):
    return {check["name"]: check["fix"] for check in repo.json("doctor", status=0)["checks"] if not check["ok"]}


def test_each_fix_cures_its_problem(sandbox, repo):
    repo.write(".haft/decisions/d.md", record("d", "src/cache.py"))
    repo.commit()
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    pid = sandbox.use_daemon()
    os.kill(pid, signal.SIGSTOP)
    sandbox.daemon_directory.chmod(0o755)
    seen = set()
    while found := problems(clone):
        assert seen.isdisjoint(found), found
        seen |= found.keys()
        for fix in found.values():
            clone.run("sh", "-c", fix)
    assert seen == {"socket", "daemon", "hooks", "merge driver", "clone depth", "records"}
    assert clone.haft("doctor").stdout.endswith("All is well\n")


def test_it_names_a_broken_record_and_works_outside_a_repository(sandbox, repo):
    repo.write(".haft/decisions/d.md", record("d", status="dne"))
    assert problems(repo)["records"].endswith("d.md")
    assert problems(sandbox.top) == {}
