"""A direct `check` repeats its last reply only while running it would give the same."""

import os
import shutil
import time

import pytest

from haft.cli import last_reply
from haft.cli.direct import run_directly
from haft.cli.head_start import HeadStart
from haft.recall import projects
from haft.records import dates
from haft.wire import Request
from tests.rules.ruling import DECISION, decision, waiver
from tests.sandbox import REAL_START, record

BAD = "FORBIDDEN\n"
GOOD = "PERMITTED\n"
RULE = {"forbid_text": "FORBIDDEN", "in": "src/"}
CONFIG = ".haft/config.toml"
LATER = dates.parse("2200-06-15T12:00:00Z")


class Checked:
    """A clean repository in which a rule holds, checked in this process long after its index was written."""

    def __init__(self, repo):
        self.repo = repo
        self.now = LATER
        self.file = repo.path / ".git/haft/reply"

    def request(self, *words, env=None, cwd="", columns=0):
        directory = str(self.repo.path / cwd)
        return Request(["check", *words], directory, self.repo.sandbox.env | (env or {}), columns, columns)

    def check(self, request=None):
        """As the client does it. Returns whether the reply was repeated, and the reply."""
        request = request or self.request()
        head_start = HeadStart.if_useful(request)
        repeated = last_reply.recall(request, head_start)
        if repeated:
            return True, repeated
        return False, run_directly(request, start_daemon=False, head_start=head_start)

    def remember(self):
        _, reply = self.check()
        assert self.file.exists()
        return reply

    def afresh(self, request=None):
        """The status of a check, once it is sure that the engine gave it."""
        is_repeated, reply = self.check(request)
        assert not is_repeated
        return reply.status


@pytest.fixture
def checked(sandbox, monkeypatch):
    files = {CONFIG: "format = 2\n", DECISION: decision(RULE), "src/a.txt": GOOD, ".gitignore": "hidden.txt\n"}
    checked = Checked(sandbox.repo(files=files))
    monkeypatch.setattr(time, "time", lambda: checked.now)
    return checked


@pytest.mark.parametrize("content", [GOOD, BAD])
def test_the_same_request_gets_the_same_reply(checked, content):
    checked.repo.write("src/a.txt", content)
    checked.repo.git("add", "-A")
    first = checked.remember()
    is_repeated, again = checked.check()
    assert is_repeated
    assert (again.status, again.out, again.err) == (int(content == BAD), first.out, first.err)


def edit(repo):
    repo.write("src/a.txt", BAD)


def edit_and_keep_the_time(repo):
    file = repo.path / "src/a.txt"
    before = file.stat()
    edit(repo)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def add(repo):
    repo.write("src/new.txt", BAD)


def remove(repo):
    shutil.rmtree(repo.path / "src")


def stage(repo):
    edit(repo)
    repo.git("add", "-A")


def commit(repo):
    edit(repo)
    repo.commit()


def hide_an_edit(repo):
    repo.git("update-index", "--assume-unchanged", "src/a.txt")
    edit(repo)


def change_the_rule(repo):
    repo.edit(DECISION, "FORBIDDEN", "PERMITTED")


def add_an_ignored_record(repo):
    repo.write(".git/info/exclude", "*.md\n")
    repo.write(".haft/decisions/other.md", decision({"forbid_text": "PERMITTED", "in": "src/"}, name="other"))


@pytest.mark.parametrize(
    "change",
    [edit, edit_and_keep_the_time, add, remove, stage, commit, hide_an_edit, change_the_rule, add_an_ignored_record],
)
def test_a_change_to_the_files_is_seen(checked, change):
    # An index that is as new as a file makes git compare the content, as for an edit in the same second.
    written = (checked.repo.path / "src/a.txt").stat().st_mtime_ns
    os.utime(checked.repo.path / ".git/index", ns=(written, written))
    assert checked.remember().status == 0
    change(checked.repo)
    assert checked.afresh() == 1


@pytest.mark.parametrize("ignoring", [".git/info/exclude", "../home/.config/git/ignore", "src/.gitignore"])
def test_a_file_that_is_no_longer_ignored_is_seen(checked, ignoring):
    checked.repo.write(ignoring, "new.txt\n.gitignore\n")
    add(checked.repo)
    assert checked.remember().status == 0
    checked.repo.write(ignoring, ".gitignore\n")
    assert checked.afresh() == 1
    assert not checked.file.exists()


@pytest.mark.parametrize("move", ["checkout -q other", "reset -q --hard other", "read-tree -u --reset other"])
def test_a_move_by_git_is_seen(checked, move):
    repo = checked.repo
    commit(repo)
    repo.git("branch", "other")
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert checked.remember().status == 0
    repo.git(*move.split())
    assert checked.afresh() == 1


def test_the_reply_lasts_only_as_long_as_its_report(checked):
    edit(checked.repo)
    violation = {"target": "FORBIDDEN", "path": "src/a.txt", "rule": "forbid_text"}
    checked.repo.write(".haft/refresh/w.md", waiver(violation, until="2200-06-30"))
    checked.repo.commit()
    assert checked.remember().status == 0
    checked.now += 1
    assert checked.check()[0]
    checked.now = LATER - 1
    assert checked.afresh() == 0
    checked.now = dates.parse("2200-07-01T00:00:00Z")
    assert checked.afresh() == 1


def test_another_request_or_configuration_gets_its_own_reply(checked):
    others = [checked.request("--json"), checked.request(env={"NO_COLOR": "1"})]
    for request in (*others, checked.request(cwd="src"), checked.request(columns=60)):
        checked.remember()
        checked.afresh(request)
    checked.remember()
    checked.repo.git("config", "--global", "core.ignoreCase", "true")
    checked.afresh()


def test_a_linked_work_tree_has_its_own_reply(checked):
    checked.repo.git("worktree", "add", "-q", "../linked")
    checked.repo.write("../linked/src/a.txt", BAD)
    checked.repo.git("commit", "-qam", "Break it", cwd="../linked")
    request = Request(["check"], str(checked.repo.path.with_name("linked")), checked.repo.sandbox.env)
    checked.remember()
    assert checked.afresh(request) == 1
    assert [(is_repeated, reply.status) for is_repeated, reply in map(checked.check, (request, None))] == [
        (True, 1),
        (True, 0),
    ]


def test_a_damaged_reply_is_ignored(checked):
    checked.remember()
    checked.file.write_bytes(checked.file.read_bytes().replace(b"watched", b"patched"))
    assert checked.afresh() == 0


def test_a_survey_that_failed_is_started_again(checked):
    checked.remember()
    head_start = HeadStart.if_useful(request := checked.request())
    head_start.opened().survey._tracked.stop()
    head_start.opened().survey._tracked = head_start.opened().repo.git.start("no-such-command")
    assert last_reply.recall(request, head_start) is None
    assert run_directly(request, start_daemon=False, head_start=head_start).status == 0


def unrecorded_baseline(repo):
    repo.write(".haft/decisions/bound.md", record("bound", "src/a.txt"))


def drift(repo):
    repo.write("lib.txt", GOOD)
    repo.decide("Bound", "lib.txt")
    repo.write("lib.txt", BAD)


def unreadable_record(repo):
    repo.write(".haft/decisions/bad.md", "---\nid: [\n---\n")


def absolute_link(repo):
    (repo.path / "link").symlink_to(repo.path / "src")


def opt_out_of_recall(repo):
    repo.write(CONFIG, "format = 2\nrecall = false\n")


def submodule(repo):
    repo.git("clone", "-q", ".", "inner")


def sparse(repo):
    repo.git("config", "core.sparseCheckout", "true")


def unwatched_file(repo):
    repo.git("update-index", "--assume-unchanged", "src/a.txt")


@pytest.mark.parametrize(
    "cause",
    [
        unrecorded_baseline,
        drift,
        unreadable_record,
        absolute_link,
        opt_out_of_recall,
        submodule,
        sparse,
        unwatched_file,
    ],
)
def test_a_reply_that_rests_on_more_than_the_index_is_not_stored(checked, cause):
    cause(checked.repo)
    checked.repo.commit()
    # The second run has every other cache.
    assert 2 not in {checked.afresh(), checked.afresh()}
    assert not checked.file.exists()


def test_a_reply_that_depends_on_a_ref_is_not_stored(checked):
    assert checked.afresh(checked.request("--since", "HEAD")) == 0
    assert not checked.file.exists()


def test_nothing_is_stored_while_the_index_is_new(checked):
    checked.now = int((checked.repo.path / ".git/index").stat().st_mtime) + 1
    assert checked.afresh() == 0
    assert not checked.file.exists()


def test_a_repeated_reply_still_notes_the_project(checked):
    checked.remember()
    shutil.rmtree(projects.home(checked.repo.sandbox.env))
    assert checked.check()[0]
    assert projects.known(checked.repo.sandbox.env) == [str(checked.repo.path)]


def test_the_client_repeats_a_reply_without_importing_the_engine(sandbox):
    repo = sandbox.repo(files={CONFIG: "format = 2\n", DECISION: decision(RULE), "src/a.txt": BAD})
    os.utime(repo.path / ".git/index", (1, 1))
    env = REAL_START | {"PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (repo.haft("check", status=1, env=env) for _ in range(2))
    assert first.stdout == second.stdout
    for module in ("haft.engine.workspace", "click", "msgspec"):
        assert [f" {module}\n" in done.stderr for done in (first, second)] == [True, False]
