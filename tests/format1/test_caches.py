"""What haft 0.1.0 left in `.git/haft/` that an upgrade must not lose. It wrote the samples in these same steps."""

import os

from haft.told import AGENT, Topics
from tests.format1.frozen import files
from tests.sandbox import record

ODD = os.fsdecode(b"odd/caf\xe9.txt")
CODE = {"limits.py": "LIMIT = 1\nOTHER = 1\n", ODD: "One\n", "more.txt": "One\n"}
RECORD = ".haft/decisions/d.md"
BINDINGS = "limits.py#LIMIT", "odd/"


def restore(repo, prefix):
    stored = {path: content for path, content in files("cache").items() if path.startswith(prefix)}
    assert stored
    repo.write_all({f".git/haft/{path}": content for path, content in stored.items()})


def test_a_local_baseline_still_shows_drift(sandbox):
    repo = sandbox.repo(files=CODE)
    repo.write(RECORD, record("d", *BINDINGS))
    restore(repo, "local/")
    repo.write_all({"limits.py": "LIMIT = 2\nOTHER = 1\n", ODD: "Two\n"})
    drift = repo.drift()
    assert [(kind, path[:7]) for kind, path in drift] == [("modified", "limits."), ("modified", "odd/caf")]

    # A new binding has all the snapshots stored again, in today's format.
    repo.write(RECORD, record("d", *BINDINGS, "more.txt"))
    assert repo.drift() == drift
    (old,) = (path for path in files("cache") if path.startswith("local/"))
    (repo.path / ".git/haft" / old).unlink()
    repo.write("more.txt", "Two\n")
    assert repo.drift() == sorted([*drift, ("modified", "more.txt")])


def test_the_hooks_do_not_tell_again(sandbox):
    repo = sandbox.repo(files=CODE | {RECORD: record("d", *BINDINGS, "more.txt")})
    repo.write_all({"limits.py": "LIMIT = 2\nOTHER = 1\n", ODD: "Two\n"})
    repo.commit()
    repo.haft("hooks", "install")
    restore(repo, "told.json")
    for number in (3, 4):  # The second commit reads what the first has stored.
        repo.write_all({"limits.py": f"LIMIT = {number}\nOTHER = 1\n", ODD: f"{number}\n", "more.txt": f"{number}\n"})
        told = repo.commit()
        assert ["limits.py" in told, "odd/" in told, "more.txt" in told] == [False, False, number == 3]


def test_an_agent_is_not_told_again(tmp_path):
    file = tmp_path / "told-agent"
    file.write_bytes(files("cache")["told-agent"])
    first, second = file.read_text().split()
    told = Topics(str(file))
    assert told.take_new(AGENT, [first, second, "third"], most=2) == ["third"]
    told.save()
    assert Topics(str(file)).take_new(AGENT, [first, second, "third"]) == [first]
