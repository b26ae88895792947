"""Bindings follow a symbol that is renamed, and a move that git's index no longer shows."""

import pytest

CODE = """\
class Cache:
    def get(self, key):
        return Cache.items[key]

    def put(self, key, value):
        Cache.items[key] = value


class Small:
    pass
"""


@pytest.mark.parametrize("state", ["never committed", "edited", "committed", "moved too"])
@pytest.mark.parametrize(("symbol", "new"), [("Cache", "Store"), ("Cache.get", "Store.get")])
def test_a_binding_follows_a_renamed_class(repo, state, symbol, new):
    repo.write("c.py", CODE + "".join(f"N{number} = {number} * 1000\n" for number in range(20)))
    name = repo.decide("Cache", f"c.py#{symbol}")
    if state != "never committed":
        repo.commit()
    repo.edit("c.py", "Cache", "Store")
    path = "d.py" if state == "moved too" else "c.py"
    (repo.path / "c.py").rename(repo.path / path)
    if state == "committed":
        repo.commit()
    assert [(found["moved_to"], found["moved_as"]) for found in repo.errors()] == [(path, new)]
    assert (f"renamed to {new}" in repo.haft("check", status=1).stdout) == (path == "c.py")
    repo.haft("accept", "--all", "--reason", "Renamed")
    assert (repo.decision(name)["bindings"], repo.drift()) == ([f"{path}#{new}"], [])
    repo.edit(path, "return Store", "return other")
    assert repo.drift() == [("modified", path)]


@pytest.mark.parametrize("new", ["def g():\n    return other()\n", "def g():\n    return 1\ndef h():\n    return 1\n"])
def test_a_symbol_is_not_taken_for_one_that_is_unlike_it_or_for_one_of_two_twins(repo, new):
    repo.write("c.py", "def f():\n    return 1\n\n\ndef old_twin():\n    return 1\n")
    repo.decide("One", "c.py#f")
    repo.commit()
    repo.edit("c.py", "def f():\n    return 1\n", new)
    assert [(found["kind"], found.get("moved_to")) for found in repo.errors()] == [("symbol_missing", None)]


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize("undo", [["reset", "-q"], ["rm", "-rq", "--cached", "src/billing"], ["reset", "-q", "HEAD~"]])
def test_a_move_is_followed_after_git_has_forgotten_it(repo, undo):
    repo.write_all({"src/pay/card.py": CODE, "src/pay/bank.py": "BANK = 1\n"})
    name = repo.decide("Payments", "src/pay/")
    repo.commit()
    repo.git("mv", "src/pay", "src/billing")
    if "HEAD~" in undo:
        repo.commit()
    assert all(found["moved_to"] for found in repo.errors())
    repo.git(*undo)
    repo.haft("accept", "--all", "--reason", "Moved")
    assert (repo.decision(name)["bindings"], repo.drift()) == (["src/billing/"], [])
