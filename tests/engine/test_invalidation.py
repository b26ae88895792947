"""The daemon's workspace, driven by hand: what each refresh tells the checks, and what it drops."""

import pytest

from haft.checks.check import Check, registered
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded
from haft.findings.finding import Finding
from haft.findings.kinds import Identity, Kind
from haft.git.repository import Repository
from haft.records import dates
from tests.sandbox import record

NOW = dates.parse("2030-06-15T12:00:00Z")
DECISION = ".haft/decisions/cache.md"


class Listener(Check):
    def __init__(self, sources):
        super().__init__(sources)
        self.heard, self.refuses = None, False

    def update(self, changes):
        if self.refuses:
            raise CallerNeeded
        self.heard = changes
        return ()


@pytest.fixture
def workspace(repo, monkeypatch):
    repo.write(DECISION, record("cache", "src/cache.py", extra="valid_until: 2031-01-01\n"))
    repo.write(".gitignore", "build/\n")
    repo.commit()
    monkeypatch.setattr("haft.engine.workspace.registered", lambda: [Listener, *registered()])
    made = Workspace(Repository(str(repo.path), repo.sandbox.env), watch=lambda _: None)
    made.refresh(NOW)
    return made


def heard(workspace, *touched, now=NOW, **options):
    workspace.refresh(now, touched, **options)
    return workspace.check(Listener).heard


def surviving(workspace, *touched, **options):
    """Which of the two memos keep their value over a refresh."""
    memos = {"memo": workspace.memo, "record_memo": workspace.record_memo}
    before = {name: memo.of("key", object) for name, memo in memos.items()}
    heard(workspace, *touched, **options)
    return {name for name, memo in memos.items() if memo.of("key", object) is before[name]}


def test_at_first_every_file_is_added(workspace):
    first = workspace.check(Listener).heard
    assert (first.added_or_removed, first.records) == (set(workspace.tree.files), {DECISION})
    assert not heard(workspace)


def test_a_check_hears_of_files_that_nothing_binds(repo, workspace):
    repo.write_all({"src/retry.py": "2", "new.txt": ""})
    (repo.path / "db/2027/one.sql").unlink()
    changes = heard(workspace, "src/retry.py", "new.txt", "db/2027/one.sql")
    assert (changes.edited, changes.added_or_removed) == ({"src/retry.py"}, {"new.txt", "db/2027/one.sql"})
    assert (changes.records, changes.decisions) == (set(), set())


def test_a_check_hears_of_an_ignored_file_once_it_is_tracked(repo, workspace):
    repo.write("build/out.bin", "1")
    assert not heard(workspace, "build").files
    repo.git("add", "-f", "build/out.bin")
    assert heard(workspace).files == {"build/out.bin"}


def test_changes_outlast_a_refresh_that_is_broken_off(repo, workspace):
    repo.write_all({"src/cache.py": "2", "src/retry.py": "2"})
    workspace.check(Listener).refuses = True
    with pytest.raises(CallerNeeded):
        workspace.refresh(NOW, ["src/cache.py"])
    workspace.check(Listener).refuses = False
    assert heard(workspace, "src/retry.py").edited == {"src/cache.py", "src/retry.py"}
    assert [each.path for each in workspace.findings(workspace.report) if each.is_drift] == ["src/cache.py"]


def test_memos_last_until_what_they_depend_on_changes(repo, workspace):
    assert surviving(workspace) == {"memo", "record_memo"}
    assert surviving(workspace, now=NOW + 60) == {"memo", "record_memo"}
    for code in ("src/retry.py", "src/cache.py"):
        repo.write(code, "2")
        assert surviving(workspace, code, now=NOW + 60) == {"record_memo"}
    repo.commit()
    assert surviving(workspace, now=NOW + 60) == {"record_memo"}
    repo.edit(DECISION, "Because.", "Since.")
    assert surviving(workspace, DECISION, now=NOW + 60) == set()
    assert surviving(workspace, now=NOW + 60, new_settings=True) == set()
    assert surviving(workspace, now=dates.parse("2031-02-01")) == set()
    assert surviving(workspace, now=NOW) == set()


def test_a_report_for_another_time_follows_later_edits(repo, workspace):
    def kinds():
        return {each.kind for each in workspace.report_at(dates.parse("2031-02-01")).findings()}

    before = kinds()
    repo.write("src/cache.py", "2")
    heard(workspace, "src/cache.py")
    assert (Kind.DECISION_EXPIRED in before, kinds() - before) == (True, {Kind.MODIFIED})


@pytest.mark.parametrize("kind", Kind)
def test_rewording_a_finding_changes_nothing_but_its_message(kind):
    one, reworded, elsewhere = (Finding.of(kind, "d", *each) for each in (("a", "x"), ("a", "y"), ("b", "x")))
    for key in (Finding.identity, Finding.group, Finding.order):
        assert key(one) == key(reworded)
    is_placed = kind.row.identity in {Identity.PLACE, Identity.VIOLATION, Identity.FAULT}
    assert (one.identity() != elsewhere.identity()) == is_placed
