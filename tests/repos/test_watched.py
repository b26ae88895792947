"""The build host never calls a repository clean in which nothing is watched."""

import json

from tests.format1.frozen import files


def test_every_view_and_the_digest_say_when_nothing_is_watched(sandbox, shop, webhook):
    def metrics():
        lines = next(sandbox.home.rglob("metrics.prom")).read_text().splitlines()
        return [
            line.rpartition(" ")[2]
            for line in lines
            if line.startswith(("haft_decisions_watched", "haft_decisions_unwatched"))
        ]

    top = sandbox.top
    top.haft("repos", "add", shop.url, "--notify", webhook.url)
    out = top.haft("repos", "scan").stdout
    assert (out.split()[0], "1 of 1 decision is watched" in out, metrics()) == ("clean", True, ["1", "0"])
    shop.haft("unbind", "cache", "src/cache.py")
    shop.commit()
    for out in (top.haft("repos", "scan").stdout, top.haft("repos", "show", "repo").stdout, webhook.received[-1]):
        assert "0 of 1 decision is watched" in out
        assert "haft adopt" in out
        assert "clean" not in out
        assert "All is well" not in out
    assert metrics() == ["0", "1"]
    assert [row["state"] for row in top.json("repos", "report", "-o", "www")["repos"]] == ["unwatched"]


def test_a_stored_result_with_no_count_is_no_all_clear(sandbox):
    for path, sample in files("home").items():
        content = sample
        if path.endswith(("status.json", "result.json")):
            stored = json.loads(content)
            content = json.dumps(stored | ({"errors": 0} if "errors" in stored else {"findings": []}))
        sandbox.top.write(f"home/{path}", content)
    assert sandbox.top.json("repos", "list")["repos"][0]["watched"] is None
    for words in (["list"], ["show", "shop"]):
        out = sandbox.top.haft("repos", *words).stdout
        assert "did not count" in out
        assert "clean" not in out
        assert "All is well" not in out
