import json
import os

from haft.agents.calling import Caller
from haft.agents.paging import page


def test_a_name_that_is_not_utf8_can_be_acted_on_and_sent(sandbox, repo):
    repo.decide("Cache", "src/")
    repo.write(name := os.fsdecode(b"src/caf\xe9.py"), "LIMIT = 1\n")
    caller = Caller(str(repo.path), sandbox.env)
    checked = caller.run("check")
    assert b'"src/caf?.py"' in json.dumps(page(checked, "findings"), ensure_ascii=False).encode()
    (path,) = (each["path"] for each in checked["findings"] if each["kind"] == "added")
    caller.run("accept", path, reason="Fine")
    assert (path, repo.drift()) == (name, [])
