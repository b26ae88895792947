import pytest

from tests.sandbox import record
from tests.screens import needs_tmux, terminal

# None keeps a history, which it would write while the sandbox is being removed.
SHELLS = {
    "bash": (["--norc", "+o", "history"], 'eval "$(haft completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(haft completion zsh)"'),
    "fish": (["--no-config", "--private"], "haft completion fish | source"),
}


def offered(repo, *words):
    env = {"_HAFT_COMPLETE": "bash_complete", "COMP_WORDS": " ".join(("haft", *words)), "COMP_CWORD": str(len(words))}
    return [",".join(line.split("\t")[:2]) for line in repo.haft(env=env).stdout.splitlines()]


@pytest.mark.usefixtures("either_host")
def test_commands_options_ids_and_files_are_offered(sandbox, repo):
    cache, problem = repo.decide("Cache quotes", "src/cache.py"), repo.json("frame", "Slow")["id"]
    repo.write(".haft/decisions/odd.md", record("a;b", "src/"))
    assert (offered(repo, "supe"), offered(repo, "check", "--si")) == (["plain,supersede"], ["plain,--since"])
    assert offered(repo, "show", "") == offered(repo, "measure", "QUOTES") == [f"plain,{cache}"]
    assert offered(repo, "show", cache[-8:-1]) == [f"plain,{cache[-8:]}"]
    assert offered(repo, "explore", "") == offered(repo, "decide", "T", "--problem", "") == [f"plain,{problem}"]
    assert offered(repo, "diff", "src/") == offered(repo, "why", "src/") == ["file,src/"]
    assert offered(sandbox.top, "show", "") == []


@pytest.mark.usefixtures("either_host")
def test_keys_and_symbols_are_offered_after_a_file(repo):
    repo.write("src/app.json", '{"deps": {"@types/node": 1, "$(x)": 2}, "steps": [1]}')
    assert offered(repo, "why", "src/app.json#") == ["plain,src/app.json#deps", "plain,src/app.json#steps"]
    assert offered(repo, "bind", "x", "src/app.json#deps.") == ["plain,src/app.json#deps.@types/node"]
    assert offered(repo, "decide", "T", "--file", "src/app.json#s")[1:] == ["plain,src/app.json#steps[0]"]
    assert offered(repo, "why", "src/cache.py#L") == ["plain,src/cache.py#LIMIT"]


@needs_tmux
@pytest.mark.parametrize("shell", [pytest.param(name, marks=pytest.mark.needs(name)) for name in SHELLS])
def test_the_tab_key_in_a_real_shell(repo, shell):
    names = ("cache-one", "cache-two", "two words")
    repo.write_all({f".haft/decisions/{name}.md": record(name, "src/") for name in names})
    repo.write("app.yml", "cache: {ttl: 60}")
    options, setup = SHELLS[shell]
    with terminal(repo, shell, *options, size=(120, 60)) as screen:
        screen.press(f'{setup}; echo "rea""dy"', "Enter")
        screen.shows("ready")
        screen.press("haft show two", "Tab")
        screen.shows(r"two\ words")
        screen.press("Enter")
        screen.shows("Because.")
        screen.press("haft why src/re", "Tab")
        screen.shows("why src/retry.py")
        screen.press("C-u", "haft why app.yml#cache.t", "Tab")
        screen.shows("cache.ttl")
        screen.press("C-u", "haft show cache-", "Tab", *["Tab"] if shell == "bash" else [])
        screen.shows("About cache-one", "About cache-two")
