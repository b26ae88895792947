"""`haft mcp`, through the TypeScript SDK's client."""

import json
import shutil
import subprocess

import pytest

from tests.needs import NODE
from tests.reasoning.test_gate import VERDICT
from tests.sandbox import record

pytestmark = pytest.mark.needs("node_modules/@modelcontextprotocol/sdk")


class Agent:
    def __init__(self, process):
        self._process, self.used = process, set()

    def ask(self, method, argument=None):
        print(json.dumps([method, argument or {}]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def call(self, tool, *, fails=False, **arguments):
        self.used.add(f"haft_{tool}")
        result = self.ask("callTool", {"name": f"haft_{tool}", "arguments": arguments})
        assert bool(result.get("isError")) == fails, result
        return result["content"][0]["text"] if fails else result["structuredContent"]

    def prompt(self, name, **arguments):
        self.used.add(name)
        return self.ask("getPrompt", {"name": name, "arguments": arguments})["messages"][0]["content"]["text"]


@pytest.fixture
def agent(sandbox, repo, either_host):
    command = [shutil.which("node"), NODE / "mcp-client.mjs"]
    with subprocess.Popen(
        command, cwd=repo.path, env=sandbox.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Agent(process)


def test_the_whole_loop_uses_every_tool_and_prompt(repo, agent):
    call = agent.call
    problem = call(
        "frame", title="--Quotes are slow", signal="900 ms", acceptance=["Under 100 ms"], criteria=["ms:min"]
    )["id"]
    call("explore", problem=problem, variants=[{"name": name, "weakest_link": "-- Load"} for name in ("Redis", "CDN")])
    scores = [{"variant": "Redis", "criterion": "ms", "value": 0.5}, {"variant": "CDN", "criterion": "ms", "value": 90}]
    assert "unfair" in call("compare", problem=problem, scores=scores[:1], fails=True)
    assert call("compare", problem=problem, scores=scores)["front"] == ["Redis"]
    assert "counter_argument" in call("decide", title="Redis", reason="Fast", problem=problem, fails=True)
    first = call("decide", title="Redis", reason="Quick enough", problem=problem, counter_argument="Stale")["id"]
    call("baseline", id=first, files=["src/cache.py"])
    assert call("why", paths=["src/cache.py"])["decisions"][0]["id"] == first

    repo.write("src/cache.py", "LIMIT = 2\n")
    assert (call("check")["findings"][0]["kind"], "+LIMIT = 2" in call("diff")["files"][0]["diff"]) == (
        "modified",
        True,
    )
    assert all(text in agent.prompt("h-verify") for text in ("+LIMIT = 2", "Quick enough", "Under 100 ms"))
    assert 'agent = "test-agent"' in repo.read(call("accept", targets=["src/cache.py"], reason="A limit")["path"])
    assert "by the agent test-agent, for Tester" in str(call("show", id=first)["history"])

    assert "reopen" in call("measure", id=first, verdict="failed", note="400 ms")["suggestion"]
    again = call("settle", action="reopen", id=first, reason="Too slow")["id"]
    assert ([each["id"] for each in call("status")["problems"]], again in agent.prompt("h-status")) == ([again], True)
    second = call("decide", title="Precompute", reason="So", problem=again, counter_argument="Storage")["id"]
    call("settle", action="supersede", id=first, by=second, reason="It failed")
    assert (repo.decision(first)["state"], call("status")["problems"]) == ("superseded", [])

    bare = call("decide", title="No limits", reason="So", implemented=True)["id"]
    rule = {"id": bare, "kind": "forbid-text", "targets": ["LIMIT"], "within": ["src/cache.py"]}
    assert bare in agent.prompt("h-adopt")
    assert [each["id"] for each in call("rule", action="unwatched")["decisions"]] == [bare]
    assert [each["path"] for each in call("rule", action="try", **rule)["findings"]] == ["src/cache.py"]
    assert repo.json("rule", "list")["rules"] == []
    assert call("rule", action="add", **rule)["id"] == repo.json("rule", "list")["rules"][0]["id"]

    repo.write("docs/adr/0001-first.md", "# 1. Record architecture decisions\n\nStatus: Accepted\n")
    assert call("decide", title="Second", reason="So", adr=True)["id"] == "0002-second"
    assert "0001-first" not in str(call("rule", action="unwatched"))

    assert call("note", title="Round half to even")["id"] == call("recall", text="how do we round?")["results"][0]["id"]
    guess = call("hypothesis", action="new", subject="It scales")["id"]
    assert call("audit", id=guess)["status"] == "FAILURE"
    call("hypothesis", action="verify", subject=guess, verdict="pass")
    call("hypothesis", action="validate", subject=guess, verdict="pass", evidence="It ran", congruence_level=0)
    assert (
        call("audit", id=guess, nih="clear")["r_eff"]
        == call("hypothesis", action="list")["hypotheses"][0]["r_eff"]
        == 0.1
    )
    repo.write("verdict.md", VERDICT)
    assert "## Review" in call("gate", action="template")["template"]
    assert [call("gate", action=each, target="verdict.md")["result"] for each in ("draft", "gate", "emit")] == [
        "PASS"
    ] * 3
    for mode in ("understand", "explore", "choose", "execute"):
        assert "haft_" in agent.prompt(f"h-{mode}")

    tools = agent.ask("listTools")["tools"]
    assert agent.used == {each["name"] for each in (*tools, *agent.ask("listPrompts")["prompts"])}
    reading = {each["name"].removeprefix("haft_") for each in tools if each["annotations"]["readOnlyHint"]}
    assert reading == {"status", "check", "why", "show", "diff", "recall"}


def test_answers_are_paged_and_bad_calls_are_answered(repo, agent):
    repo.write_all({f".haft/decisions/d{n}.md": record(f"d{n}", "src/") for n in range(45)})
    pages = [agent.call("why", paths=["src/cache.py"], offset=offset) for offset in (0, 20, 40)]
    assert [(len(each["decisions"]), each["total"], each.get("next_offset")) for each in pages] == [
        (20, 45, 20),
        (20, 45, 40),
        (5, 45, None),
    ]
    assert "Give more of the id" in agent.call("show", id="d", fails=True)
    assert "verdict" in agent.call("measure", id="d1", verdict="great", note="x", fails=True)
    assert "outside the work tree" in agent.call("why", paths=["/"], fails=True)
    assert "NUL" in agent.call("note", title="a\0b", fails=True)
    assert (
        "no decision" in agent.ask("getPrompt", {"name": "h-verify", "arguments": {"decision": "nothing"}})["refused"]
    )
    assert agent.call("nothing", fails=True)
    assert "files" in agent.call("decide", title="T", reason="R", file="src/cache.py", fails=True)
    assert "`subject`" in agent.call("hypothesis", action="new", fails=True)
    assert agent.call("check")["summary"]["decisions"] == 45


def test_a_long_diff_can_be_read_to_its_end(repo, agent):
    repo.decide("Cache", "src/cache.py")
    repo.write("src/cache.py", "".join(f"LIMIT_{number} = {number}\n" for number in range(900)))
    pages = [agent.call("diff")]
    while "next_offset" in pages[-1]:
        pages.append(agent.call("diff", offset=pages[-1]["next_offset"]))
    assert len(pages) > 1
    assert "".join(file["diff"] for each in pages for file in each["files"]) == repo.json("diff")["files"][0]["diff"]


def test_other_repositories_come_only_when_asked_for(sandbox, repo, agent):
    sandbox.repo("billing", {"a.py": ""}).haft("decide", "Retry webhooks with jitter")
    repo.haft("decide", "Retry quotes twice")
    framed = agent.call("frame", title="Retries pile up", signal="They do")
    assert [each["title"] for each in framed["related"]] == ["Retry quotes twice"]
    assert (framed["related_in_other_repositories"], "jitter" in json.dumps(framed)) == (1, False)
    assert "jitter" in json.dumps(agent.call("recall", text="retries"))


@pytest.mark.parametrize("either_host", ["direct"], indirect=True)
def test_an_agent_is_warned_when_an_empty_answer_is_no_all_clear(repo, agent):
    assert agent.call("decide", title="Bare", reason="So")["unwatched"][0]["reason"] == "no_bindings"
    assert "0 of 1 decision is watched" in agent.call("check")["warnings"][0]
    repo.write(".haft/config.toml", "adr_dirs = [")
    assert agent.call("why", paths=["src"])["warnings"][0].startswith(".haft/config.toml:1")
