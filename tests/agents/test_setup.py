import json
import tomllib

import pytest


def test_claudes_files_keep_what_they_have(repo):
    hook = {"matcher": "Bash", "hooks": []}
    repo.write(".mcp.json", '\ufeff{\r\n\t"mcpServers": {"other": {"command": "caf\xe9"}}\r\n}')
    repo.write(".claude/settings.json", json.dumps({"model": "x", "hooks": {"PreToolUse": [hook]}}))
    repo.haft("init", "--agent", "claude")
    assert repo.read(".mcp.json").startswith('{\r\n\t"mcpServers"')
    assert json.loads(repo.read(".mcp.json"))["mcpServers"] == {
        "other": {"command": "caf\xe9"},
        "haft": {"command": "haft", "args": ["mcp"]},
    }
    settings = json.loads(repo.read(".claude/settings.json"))
    assert (settings["model"], settings["hooks"]["PreToolUse"][0], len(settings["hooks"]["PreToolUse"])) == (
        "x",
        hook,
        2,
    )
    assert repo.json("init", "--agent", "claude")["written"] == []


def test_codexs_file_keeps_every_byte(repo):
    repo.write(".codex/config.toml", old := '# Ours\n[mcp_servers.other]\ncommand = "x"')
    for _ in range(2):
        repo.haft("init", "--agent", "codex")
    assert repo.read(".codex/config.toml").startswith(old)
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["haft"] == {"command": "haft", "args": ["mcp"]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", "{ // ours\n}"),
        (".mcp.json", "[]"),
        (".claude/settings.json", '{"hooks": {"PreToolUse": {}}}'),
        (".mcp.json", '{"limit": 1e999}'),
        (".codex/config.toml", "a = "),
        (".codex/config.toml", "mcp_servers = {}"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_left_alone(repo, path, text):
    repo.write(path, text)
    assert path in repo.refuses("init", "--agent", "claude", "--agent", "codex")


@pytest.mark.usefixtures("either_host")
def test_the_edit_hook_tells_before_and_once_after_and_never_blocks(repo):
    def hook(event, name):
        given = {
            "session_id": "s",
            "hook_event_name": event,
            "cwd": str(repo.path),
            "tool_input": {"file_path": str(repo.path / name)},
        }
        printed = repo.run("sh", "-c", command, input=json.dumps(given)).stdout
        return printed and json.loads(printed)["hookSpecificOutput"]["additionalContext"]

    repo.haft("init", "--agent", "claude")
    command = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    for number in range(6):
        repo.haft(
            "decide",
            f"Rule {number}",
            "--file",
            "src/",
            "--implemented",
            "--reason",
            "Because",
            "--reversal",
            "It is slow",
        )
    before = hook("PreToolUse", "src/new/file.py")
    assert ("governed by 6 decisions" in before, "Because Undo it if: It is slow" in before, before.count("\n")) == (
        True,
        True,
        5,
    )
    assert (
        hook("PreToolUse", "db/other.sql")
        == hook("PreToolUse", "../outside")
        == hook("PostToolUse", "src/cache.py")
        == ""
    )
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert ("now differs" in hook("PostToolUse", "src/cache.py"), hook("PostToolUse", "src/cache.py")) == (True, "")
    repo.haft("accept", "src/cache.py", "--reason", "Fine")
    repo.write("src/cache.py", "LIMIT = 3\n")
    assert "now differs" in hook("PostToolUse", "src/cache.py")
    assert repo.haft("agent-hook", input="nonsense\0").stdout == ""


@pytest.mark.parametrize(("ignored", "cwd"), [("", ""), (".claude/settings.json", "src")])
def test_the_git_add_line_stages_just_what_was_written(repo, ignored, cwd):
    repo.write_all({".claude/settings.local.json": "{}", ".git/info/exclude": ignored})
    printed = repo.haft("init", "--agent", "claude", "--agent", "codex", cwd=cwd).stdout
    repo.run("sh", "-c", printed.rpartition("Commit with:")[2], cwd=cwd)
    written = {".mcp.json", ".claude/settings.json", ".codex/config.toml", ".haft/config.toml", ".haft/.gitattributes"}
    assert set(repo.git("diff", "--cached", "--name-only").split()) == written - {ignored}
    assert (f"{ignored}, so only this clone" in printed) == bool(ignored)
