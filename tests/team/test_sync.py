import pytest

from tests.sandbox import Repo, evidence
from tests.team.conftest import SHARED

LATER = "2999-01-01"


def sync(repo, *words, status=0):
    return repo.json("sync", *words, status=status)


def state(repo):
    return repo.snapshot(), repo.head(), repo.git("ls-files", "-s"), repo.git("stash", "list")


def push_code(repo, name="src/cache.py", text="LIMIT = 2\n"):
    repo.write(name, text)
    repo.commit()
    repo.git("push", "-q")


def answer(repo):
    return repo.json("list"), repo.findings()


@pytest.mark.usefixtures("either_host")
def test_a_teammate_gets_baselines_evidence_and_claims(team):
    remote, one, two = team
    name = one.decide("Cache", "src/cache.py")
    one.haft("claim", name, "Fast", "--verify-after", LATER)
    one.haft("measure", name, "--verdict", "partial")
    before = state(one), remote.head()
    assert len(sync(one)["unpublished"]) == len(sync(one, "--push", "--dry-run")["sent"]) == 3
    assert (state(one), remote.head()) == before
    assert "Pushed 3 records to origin/main" in one.haft("sync", "--push").stdout
    before = state(two)
    assert sync(two, "--dry-run")["added"] == [name]
    assert state(two) == before
    assert "new decision: Cache" in two.haft("sync").stdout
    assert answer(two) == answer(one)
    assert two.haft("sync", "--push").stdout.startswith("Nothing to receive or to publish")


def test_code_stays_as_it_is_staged_or_not(team):
    remote, one, two = team
    push_code(two, "src/other.py")
    one.write("src/cache.py", "stashed\n")
    one.git("stash", "-q")
    one.write_all({"src/cache.py": "staged\n", "new.py": "", ".haft/secret.py": ""})
    one.git("add", "src")
    one.write("src/cache.py", "unstaged\n")
    before = one.git("status", "--short"), one.git("diff"), one.git("stash", "list")
    path = one.json("decide", "Plan")["path"]
    assert sync(one, "--push")["sent"] == [path]
    assert (one.git("status", "--short"), one.git("diff"), one.git("stash", "list")) == before
    assert remote.git("show", "--format=", "--name-only").split() == [path]


@pytest.mark.parametrize("how", ["committed", "staged", "edited"])
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_both_sides_edits_of_a_record_are_merged(team, how, autocrlf):
    _, one, two = team
    two.git("config", "core.autocrlf", autocrlf)
    (two.path / SHARED).unlink()
    two.git("checkout", SHARED)
    for repo, text in ((one, "First"), (two, "Second")):
        repo.haft("claim", "shared", text, "--verify-after", LATER)
        repo.haft("bind", "shared", f"{text}.py")
    sync(one, "--push")
    if how != "edited":
        two.git("add", "-A")
    if how == "committed":
        two.git("commit", "-qm", "My words", "--author", "Other <other@example.com>")
    assert sync(two)["merged"] == [SHARED]
    assert two.git("status", "--short")[:2] == {"committed": "", "staged": "M ", "edited": " M"}[how]
    assert (two.git("log", "-1", "--format=%an %s") == "Other My words\n") == (how == "committed")
    sync(two, "--push")
    sync(one)
    assert sorted(claim["claim"] for claim in one.decision("shared")["claims"]) == ["First", "Second"]
    assert answer(one) == answer(two)


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_true_conflict_keeps_both_texts_until_it_is_resolved(team, is_committed):
    remote, one, two = team
    one.edit(SHARED, "About shared", "Ones title")
    sync(one, "--push")
    two.edit(SHARED, "About shared", "Twos title")
    if is_committed:
        two.commit()
    other = two.json("decide", "Unrelated")["path"]
    for sent in ([other], []):
        account = sync(two, "--push", status=1)
        assert (account["conflicts"], account["sent"]) == ([{"path": SHARED, "fields": ["title"]}], sent)
    assert "title: Twos title\n=======\ntitle: Ones title\n" in two.read(SHARED)
    one.edit(SHARED, "Because.", "Since.")
    sync(one, "--push")
    assert "in the way" in two.haft("sync", status=1).stdout
    two.write(SHARED, two.git("show", f"HEAD:{SHARED}").replace("Ones", "Our"))
    sync(two, "--push")
    assert remote.git("show", f"HEAD:{SHARED}") == one.read(SHARED).replace("Ones", "Our")


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_edit_follows_a_renamed_record_and_survives_a_deleted_one(team, is_committed):
    _, one, two = team
    renamed = ".haft/decisions/renamed.md"
    for change, path in ((("mv", SHARED, renamed), SHARED), (("rm", "-q", renamed), renamed)):
        one.git(*change)
        sync(one, "--push")
        two.write(path, two.read(path) + f"More on {path}.\n")
        if is_committed:
            two.commit()
        sync(two, "--push", status=int(path == renamed))
        assert (f"More on {path}." in two.read(renamed), (two.path / SHARED).exists()) == (True, False)
        sync(one)


def test_own_code_is_neither_merged_nor_pushed(team):
    remote, one, two = team
    push_code(one)
    (two.path / "src/retry.py").chmod(0o755)
    two.commit()
    two.decide("Plan", implemented=False)
    before = two.snapshot(), remote.head()
    printed = two.haft("sync", "--push").stdout
    assert ("code commits of its own" in printed, "next `git push`" in printed) == (True, True)
    assert (two.snapshot(), remote.head(), two.git("status", "--short")) == (*before, "")


@pytest.mark.parametrize("blocker", ["dirty", "untracked", "ignored"])
def test_a_file_in_the_way_changes_nothing(team, blocker):
    _, one, two = team
    name = "src/cache.py" if blocker == "dirty" else "new.py"
    one.haft("tag", "shared", "one")
    push_code(one, name)
    two.haft("tag", "shared", "two")
    two.write_all({name: "mine\n", ".git/info/exclude": name * (blocker == "ignored")})
    before = state(two)
    assert name in sync(two)["notes"][0]["message"]
    assert state(two) == before


def test_records_wait_for_their_code(team):
    _, one, two = team
    one.write("src/cache.py", "LIMIT = 2\n")
    name = one.decide("Cache", "src/")
    one.haft("evidence", "add", name, "A test", "--verdict", "supports", "--cl", "2", "--type", "test")
    one.haft("decide", "Rests on it", "--depends-on", name)
    one.haft("measure", "shared", "--verdict", "accepted")
    account = sync(one, "--push")
    assert (len(account["sent"]), len(account["waiting"])) == (2, 4)
    sync(two)
    assert two.errors() == []
    one.git("commit", "-qm", "Code", "src")
    assert len(sync(one, "--push")["committed"]) == 4
    one.git("push", "-q")
    sync(two)
    assert answer(two) == answer(one)


def test_an_invalid_record_is_not_published(team):
    remote, one, _ = team
    one.write(".haft/evidence/bad.md", evidence("shared", "refuts"))
    good = one.json("decide", "Plan")["path"]
    account = sync(one, "--push", status=1)
    assert (account["sent"], [each["path"] for each in account["invalid"]]) == ([good], [".haft/evidence/bad.md"])
    one.commit()
    before = remote.head()
    assert sync(one, "--push", status=1)["invalid"]
    assert remote.head() == before


def test_it_retries_when_someone_else_pushed_first(team):
    remote, one, two = team
    names = {repo.decide("Plan", implemented=False) for repo in (one, two)}
    two.commit()
    one.write(".git/hooks/pre-push", f"#!/bin/sh\nunset GIT_DIR\ngit -C {two.path} push -q\nrm $0\n")
    (one.path / ".git/hooks/pre-push").chmod(0o755)
    sync(one, "--push")
    assert {each["id"] for each in remote.clone("fresh").json("list")["decisions"]} == {"shared", *names}


def test_records_travel_with_their_branch(team):
    remote, one, _ = team
    before = remote.head()
    one.git("checkout", "-qb", "topic", "origin/main")
    for _ in range(2):
        one.decide("Plan", implemented=False)
        assert sync(one, "--push")["target"] == "origin/topic"
    assert (remote.head(), remote.head("topic")) == (before, one.head())
    one.git("branch", "-qu", "origin/topic")
    remote.git("branch", "-qD", "topic")
    assert "has been deleted" in one.haft("sync", "--push").stdout


def test_an_empty_remote_and_an_empty_clone(sandbox):
    sandbox.top.git("init", "-q", "--bare", "remote.git")
    one, two = (Repo(sandbox, sandbox.directory / "remote.git").clone(name) for name in ("one", "two"))
    one.haft("init")
    name = one.decide("Plan", implemented=False)
    one.write(".haft/config.toml", "[sync]\npush = true\n")
    assert len(sync(one)["sent"]) == 3
    assert sync(two)["added"] == [name]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_shallow_or_partial_clone(team, option):
    remote, one, _ = team
    remote.git("config", "uploadpack.allowFilter", "true")
    thin = remote.clone("thin", option)
    for repo in (one, thin):
        repo.haft("tag", "shared", repo.path.name)
        sync(repo, "--push")
    sync(one)
    assert one.decision("shared")["tags"] == ["one", "thin"]


def test_what_cannot_work_gets_one_message(team, repo):
    remote, one, two = team
    assert sync(repo, "--push")["outcome"] == "no_remote"
    one.decide("Plan", implemented=False)
    assert "cannot be the name" in one.refuses("sync", "--push", "--branch=--force")
    one.write(".git/hooks/pre-commit", "#!/bin/sh\necho No commits today\nexit 1\n")
    (one.path / ".git/hooks/pre-commit").chmod(0o755)
    before = state(one)
    assert "No commits today" in one.haft("sync", "--push", status=2).stdout
    remote.path.rename(remote.path.with_name("gone"))
    assert sync(one, "--push", status=2)["outcome"] == "offline"
    assert state(one) == before
    two.git("checkout", "-q", "--detach")
    assert "detached" in two.refuses("sync")
    two.commit()
    side = two.head()
    two.git("checkout", "-q", "main")
    two.git("merge", "-q", "--no-ff", "--no-commit", side)
    assert "merge is under way" in two.refuses("sync")


@pytest.mark.needs("ssh-keygen")
def test_commits_are_signed_if_the_user_signs(sandbox, team):
    remote, one, two = team
    sandbox.top.run("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", "key")
    for key, value in (("gpg.format", "ssh"), ("user.signingKey", sandbox.directory / "key"), ("commit.gpgSign", "1")):
        two.git("config", key, value)
    for repo in (one, two):
        repo.decide("Plan", implemented=False)
        repo.commit()
        repo.decide("Another", implemented=False)
        sync(repo, "--push")
    assert ["gpgsig" in remote.git("cat-file", "commit", f"HEAD~{n}") for n in range(3)] == [True, True, False]


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_edit_that_a_teammate_made_and_reverted_is_still_ones_own(team, is_committed):
    _, one, two = team
    one.edit(SHARED, "active", "superseded\ntags: [db]")
    for words in (["commit", "-qam", "Oops"], ["revert", "--no-edit", "HEAD"], ["push", "-q"]):
        one.git(*words)
    two.edit(SHARED, "active", "deprecated" if is_committed else "active\ntags: [db]")
    mine = two.read(SHARED)
    if is_committed:
        two.commit()
    assert (sync(two, "--push")["sent"], two.read(SHARED)) == ([SHARED], mine)


def test_only_remote_branches_are_pruned(team):
    _, one, _ = team
    one.git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*")
    one.git("config", "remote.origin.pruneTags", "true")
    one.git("notes", "add", "-m", "Mine")
    one.git("tag", "v1")
    before = one.git("show-ref")
    sync(one)
    assert one.git("show-ref") == before


def test_it_is_the_commit_that_has_to_be_valid(team):
    remote, one, _ = team
    one.write("src/cache.py", "LIMIT = 2\n")
    one.git("add", one.json("decide", "Rests on it", "--depends-on", one.decide("Built", "src/cache.py"))["path"])
    one.git("commit", "-qm", "Half")
    before = remote.head()
    assert (len(sync(one, "--push", status=1)["invalid"]), remote.head()) == (1, before)


def test_code_that_a_hook_adds_is_left_out(team):
    _, one, _ = team
    one.write(".git/hooks/pre-commit", "#!/bin/sh\ngit add -u\n")
    (one.path / ".git/hooks/pre-commit").chmod(0o755)
    one.write("src/cache.py", "LIMIT = 2\n")
    one.haft("tag", "shared", "db")
    assert (sync(one, "--push")["sent"], one.git("status", "--short")) == ([SHARED], " M src/cache.py\n")


def test_a_conflict_is_never_summed_up_as_well(team):
    _, one, two = team
    one.edit(SHARED, "About shared", "Ones title")
    sync(one, "--push")
    two.edit(SHARED, "About shared", "Twos title")
    two.decide("Watched, with a blind spot", ".")
    out = two.haft("sync", status=1).stdout
    assert ("blind spot" in out, "1 error" in out, "All is well" in out) == (True, True, False)
