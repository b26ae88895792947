import sys

import pytest

from tests.sandbox import Repo

HOOK = ".git/hooks/post-commit"
TOLD = "haft: this commit changed code under"


@pytest.fixture
def governed(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    return repo


def edit_and_commit(repo, **options):
    repo.write("src/cache.py", repo.read("src/cache.py") + "MORE = 1\n")
    return repo.run("git", "commit", "-qam", "Edit", **options).stderr


def executable(repo, name, text):
    repo.write(name, text)
    (repo.path / name).chmod(0o755)


def hooks_of(repo):
    files = repo.path.glob(".git/hooks*/*")
    return {file: (file.is_symlink() and file.readlink(), file.read_bytes(), file.stat().st_mode) for file in files}


@pytest.mark.parametrize("kind", ["shell", "python", "link"])
def test_an_existing_hook_runs_under_its_name_and_is_restored(governed, kind):
    if kind == "python":
        executable(governed, HOOK, f"#!{sys.executable}\nimport sys\nprint('old', sys.argv[0].split('/')[-1])\n")
    else:
        executable(governed, HOOK if kind == "shell" else ".git/hooks/any", '#!/bin/sh -e\necho old "${0##*/}"\nexit 3')
    if kind == "link":
        (governed.path / HOOK).symlink_to("any")
    before = hooks_of(governed)
    governed.haft("hooks", "install")
    once = hooks_of(governed)
    governed.haft("hooks", "install")
    assert hooks_of(governed) == once
    printed = edit_and_commit(governed)
    assert (printed.count("old post-commit"), printed.count(TOLD)) == (1, 1)
    governed.haft("hooks", "uninstall")
    assert hooks_of(governed) == before


def test_a_disabled_hook_stays_disabled(governed):
    governed.write(HOOK, "#!/bin/sh\necho old\n")
    before = hooks_of(governed)
    governed.haft("init")
    assert edit_and_commit(governed).startswith(TOLD)
    governed.haft("hooks", "uninstall")
    assert hooks_of(governed) == before


def test_status_follows_install_and_uninstall(governed):
    for words, installed in ((["init", "--no-hooks"], False), (["init"], True), (["hooks", "uninstall"], False)):
        governed.haft(*words)
        assert governed.json("hooks", "status")["installed"] is installed
    assert not (governed.path / HOOK).exists()


def test_a_global_hooks_path_is_left_alone(sandbox, governed):
    executable(sandbox.top, "home/hooks/post-commit", "#!/bin/sh\necho old\n")
    governed.git("config", "--global", "core.hooksPath", str(sandbox.home / "hooks"))
    assert "haft hooks run post-commit" in governed.haft("init").stdout
    line = governed.json("hooks", "install", status=2)["hooks"][0]["line"]
    governed.haft("hooks", "uninstall")
    assert sandbox.top.read("home/hooks/post-commit") == "#!/bin/sh\necho old\n"
    sandbox.top.write("home/hooks/post-commit", f"#!/bin/sh\necho old\n{line}\n")
    assert [hook["state"] for hook in governed.json("hooks", "status")["hooks"]][:2] == ["installed", "manual"]
    assert edit_and_commit(governed).startswith(f"old\n{TOLD}")


@pytest.mark.usefixtures("either_host")
def test_it_runs_in_a_linked_work_tree_with_a_bare_path(sandbox, governed):
    governed.haft("init")
    governed.git("worktree", "add", "-q", "../linked")
    linked = Repo(sandbox, sandbox.directory / "linked")
    assert TOLD in edit_and_commit(linked, env={"PATH": sandbox.env["PATH"].partition(":")[2]})
    assert (linked.drift(), governed.drift()) == ([("modified", "src/cache.py")], [])
    assert linked.git("status", "--short") == ""


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize("setting", ["", ".git/hooks", "/dev/null", "src/cache.py/hooks"])
def test_every_command_works_where_git_can_run_no_hook(sandbox, governed, setting):
    governed.git("worktree", "add", "-q", "../linked")
    governed.git("config", "core.hooksPath", setting)
    linked = Repo(sandbox, sandbox.directory / "linked")
    assert "Git runs no hooks" in linked.haft("init").stdout
    assert {hook["state"] for hook in linked.json("hooks", "install", status=2)["hooks"]} == {"off"}
    assert "--unset core.hooksPath" in linked.haft("doctor", status=None).stdout
    linked.haft("hooks", "uninstall")
    assert (edit_and_commit(linked), linked.drift()) == ("", [("modified", "src/cache.py")])


def test_it_does_nothing_once_haft_is_gone(sandbox, governed):
    governed.haft("init")
    governed.write(HOOK, governed.read(HOOK).replace("package=", "package=/gone"))
    assert edit_and_commit(governed, env={"PATH": sandbox.env["PATH"].partition(":")[2]}) == ""


def test_it_runs_nothing_from_the_repository(governed):
    governed.haft("init")
    governed.write_all(dict.fromkeys(["haft/__init__.py", "click.py"], "print('ran')"))
    assert edit_and_commit(governed).startswith(TOLD)
