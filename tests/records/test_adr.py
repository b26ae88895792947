import pytest

from haft.records.read import read

NYGARD = "# 2. Cache quotes\n\nDate: 2020-03-04\n\n## Status\n\n{}\n\n## Context\n\nQuotes are slow.\n"
PATH = "docs/adr/0002-cache-quotes.md"


@pytest.mark.parametrize(
    ("text", "title", "status"),
    [
        (NYGARD.format("Accepted"), "Cache quotes", "implemented"),
        (NYGARD.format("Accepted").replace("\n", "\r\n"), "Cache quotes", "implemented"),
        ("\ufeff" + NYGARD.format("**Proposed**"), "Cache quotes", "active"),
        (NYGARD.format("Accepted\n\nSuperceded by [3. No](0003-no.md)"), "Cache quotes", "superseded"),
        (NYGARD.format("Partly superseded by [3. No](0003-no.md)"), "Cache quotes", "implemented"),
        (NYGARD.format("~~Accepted~~ Rejected"), "Cache quotes", "deprecated"),
        ("# Cache quotes\n\n* Status: deprecated\n* Date: 2020-03-04\n\n## Context\n", "Cache quotes", "deprecated"),
        ('---\nstatus: "proposed"\ndate: 2020-03-04\n---\n\n# Cache quotes\n', "Cache quotes", "active"),
        ("<!-- A licence -->\n---\nstatus: rejected\n---\n# ADR-002: Cache quotes\n", "Cache quotes", "deprecated"),
        ("Cache quotes\n===\n\nStatus\n---\nDraft\n", "Cache quotes", "active"),
        ("# Cache quotes\n\n```\n## Status\n\nRejected\n```\n", "Cache quotes", "implemented"),
        (NYGARD.format("Accepted. The old client is now\ndeprecated and will go."), "Cache quotes", "implemented"),
        (NYGARD.format("Accepted\n\nReplaced [ADR 1](0001-db.md)."), "Cache quotes", "implemented"),
        (NYGARD.format("Accepted\n\nDeprecated calls get a 410."), "Cache quotes", "implemented"),
        (NYGARD.format("- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated"), "Cache quotes", "implemented"),
        (NYGARD.format("Accepted, superseded by [4](0004-x.md)"), "Cache quotes", "superseded"),
        (NYGARD.format("Accepted\nSuperseded by ADR-0004"), "Cache quotes", "superseded"),
        (NYGARD.format("[Accepted | 2024-01-01]"), "Cache quotes", "implemented"),
        ("# Use C#\n\n- Status: accepted\n\n## API\n\n### Status\nDeprecated\n", "Use C#", "implemented"),
        ("# T\n\n**Date:** 2024-01-01 | **Status:** Rejected\n", "T", "deprecated"),
        ("# T\n\n| Status | Date |\n|---|---|\n| Rejected | 2024-01-01 |\n", "T", "deprecated"),
        ("# T\n\n| Status | Rejected |\n|---|---|\n| Date | 2024-01-01 |\n", "T", "deprecated"),
        ("---\nstatus: [rejected]\n---\n# T\n", "T", "deprecated"),
        ("We cache quotes.\n", "0002-cache-quotes", "implemented"),
    ],
)
def test_titles_and_statuses(text, title, status):
    parsed = read(PATH, text.encode())
    assert (parsed.content.title, parsed.content.status, parsed.faults) == (title, status, ())


@pytest.mark.parametrize(
    "words",
    [
        "Superseded in part by 2",
        "Partially superseded by ADR-2",
        "In part superseded by 2",
        "Superseded (partially) by [2. New](0002-new.md)",
        "Superseded by [2. New](0002-new.md) (in part)",
        "Superseded by ADR-2 (partial)",
        "**Superseded in parts** by 2",
        "Mostly superseded by 2",
        "Section 3 is superseded by 2",
        "Superseded by 2, except for the cache",
        "Superseded by 2 for the cache only",
        "Superseded by 2; the rest still applies",
        "Accepted, superseded by 2 in part",
        "Accepted\n\nSuperseded in part by 2",
        "Partly deprecated",
        "superseded-in-part",
        "partially_superseded",
        "_Superseded in part_ by 2",
        "[Superseded in part by 2](0002-new.md)",
        "Superseded by 2 (sections 3 and 4)",
        "Superseded by 2 (only the TTL)",
        "Replaced in part by 2",
        "Superseded by 5 for the cache",
        "Superseded by [5. New](0005-new.md) (for mobile clients)",
        "Superseded on 2026-01-05 by ADR-0005 with respect to retries",
        "Superseded for writes by 5",
        "Deprecated for new services",
    ],
)
def test_what_is_superseded_in_part_stays_live(words):
    parsed = read(PATH, NYGARD.format(words).encode())
    assert (parsed.content.status, parsed.content.superseded_by, parsed.faults) == ("implemented", (), ())


@pytest.mark.parametrize(
    "words",
    [
        "Superseded by [3. Index only in part](0003-partly.md)",
        "Superseded by ADR-3 Partial indexes",
        "Superseded by 3 as part of the migration",
        "Superseded by 3, mostly because it was slow",
        "Superseded by 3. Kept for reference only",
        "Superseded by ADR-3 Use Redis for caching",
        "Superseded by [3. Use Redis for caching](0003-redis.md)",
        "Superseded by 3 for performance reasons",
        "Superseded by 3. For the figures, see there",
        "Superseded by 3, and retained for historical context only",
    ],
)
def test_a_remark_does_not_make_a_supersession_partial(words):
    assert read(PATH, NYGARD.format(words).encode()).content.status == "superseded"


@pytest.mark.parametrize(
    ("words", "wording"),
    [
        ("**Accepted** on 2024-01-01", "accepted"),
        ("~~Accepted~~ Rejected", "rejected"),
        ("Under review", "under review"),
        ("Accepted\n\nSuperseded by [3. No](0003-no.md)", "superseded"),
        ("Partly superseded by 3", "superseded in part"),
        ("Maybe", "maybe"),
    ],
)
def test_the_status_is_kept_as_it_is_worded(words, wording):
    assert read(PATH, NYGARD.format(words).encode()).content.status_text == wording


def test_an_unknown_status_is_pointed_out():
    parsed = read(PATH, NYGARD.format("Maybe").encode())
    assert (parsed.content.status, parsed.faults[0].line) == ("active", 7)


def test_folders_are_found_and_templates_and_indexes_are_not_read(repo):
    text = NYGARD.format("Accepted")
    repo.write_all(
        {
            f"docs/adr/{name}.md": text
            for name in ("README", "index", "template", "0000-adr-template", "NNNN-template", "a")
        }
    )
    repo.write_all({".adr-dir": "design\n", "design/b.md": text, "web/adr/c.md": text, "ours/d.md": text})
    repo.write(".log4brains.yml", "project:\n  packages:\n    - name: web\n      adrFolder: ./web/adr\n")
    repo.write("docs/decisions/e.md", "# Title\n\n* Status: [proposed | accepted]\n")
    assert sorted(each["id"] for each in repo.json("list")["decisions"]) == ["a", "b", "c"]
    repo.write(".haft/config.toml", 'adr_dirs = ["ours"]\n')
    assert repo.decision("d")["path"] == "ours/d.md"


@pytest.mark.usefixtures("either_host")
def test_commands_work_on_an_adr_and_leave_it_as_it_is(repo):
    repo.write_all({PATH: (text := NYGARD.format("Accepted")), "docs/adr/0003-next.md": "# Next\n"})
    repo.commit()
    repo.haft("bind", "0002", "src/cache.py")
    repo.haft("baseline", "0002")
    repo.haft("claim", "0002", "It is quick", "--verify-after", "2999-01-01")
    repo.haft("measure", "0002", "--verdict", "accepted")
    repo.haft("tag", "0002", "speed")
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")]
    repo.haft("accept", "0002", "--reason", "Fine")
    repo.commit()
    shown = repo.clone("clone").decision("0002")
    assert (shown["bindings"], shown["tags"], shown["r_eff"], len(shown["claims"])) == (
        ["src/cache.py"],
        ["speed"],
        1,
        1,
    )
    repo.haft("supersede", "0002", "--by", "0003", "--reason", "Better")
    assert (repo.decision("0002")["state"], repo.errors(), repo.read(PATH)) == ("superseded", [], text)


@pytest.mark.usefixtures("either_host")
def test_archgates_files_are_bindings_that_can_be_taken_away(repo):
    repo.write(path := ".archgate/adrs/ARCH-001-x.md", text := '---\ntitle: Rule\nfiles: ["src/**/*.py", "db/"]\n---\n')
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")]
    repo.git("mv", path, path := ".archgate/adrs/ARCH-001-y.md")
    repo.commit()
    assert repo.drift() == [("modified", "src/cache.py")]
    repo.haft("unbind", "ARCH-001", "src/**/*.py", "--reason", "Too wide")
    assert (repo.decision("ARCH-001")["bindings"], repo.drift(), repo.read(path)) == (["db/"], [], text)
    repo.haft("bind", "ARCH-001", "src/**/*.py")
    assert sorted(repo.decision("ARCH-001")["bindings"]) == ["db/", "src/**/*.py"]


@pytest.mark.usefixtures("either_host")
def test_two_folders_can_share_a_name_and_a_name_need_not_be_utf8(repo):
    repo.write_all(dict.fromkeys(("adr/1-x.md", "docs/adr/1-x.md"), "---\nfiles: [src/]\n---\n"))
    repo.write("adr/caf\udce9.md", "# Coffee\n")
    repo.commit()
    repo.haft("bind", "caf", "db/")
    repo.haft("tag", "docs-adr-1-x", "ours")
    assert repo.errors() == []
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert sorted(each["decision"] for each in repo.errors()) == ["adr-1-x", "docs-adr-1-x"]
    (repo.path / "adr/1-x.md").unlink()
    assert ([each["decision"] for each in repo.errors()], repo.decision("1-x")["tags"]) == (["1-x"], ["ours"])


def test_a_configured_folder_outside_the_repository_is_pointed_out():
    (fault,) = read(".haft/config.toml", b'format = 1\nadr_dirs = ["docs", "../shared"]\n').faults
    assert (fault.line, fault.fatal, "../shared are not read" in fault.cause) == (2, False, True)


def listed(repo):
    return sorted(each["id"] for each in repo.json("list")["decisions"])


@pytest.mark.usefixtures("either_host")
def test_an_adr_may_have_a_folder_of_its_own(repo):
    repo.write("docs/adr/0030-cache/README.md", "---\nstatus: accepted\nfiles: [src/cache.py]\n---\n# Cache\n")
    repo.write("docs/adr/0030-cache/notes.md", "# Numbers from staging\n")
    repo.write("docs/adr/01-storage/README.md", "# The ADRs on storage\n")
    repo.write("docs/adr/0002-old.md", NYGARD.format("Superseded by [30](0030-cache/README.md)"))
    repo.commit()
    assert (listed(repo), repo.decision("0002")["superseded_by"]) == (["0002-old", "0030-cache"], ["0030-cache"])
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")]


@pytest.mark.usefixtures("either_host")
def test_a_linked_folder_is_read_where_it_really_is(repo):
    repo.write("design/log/0001-a.md", "---\nfiles: [src/cache.py]\n---\n# A\n")
    repo.write("docs/index.md", "")
    assert listed(repo) == []
    (repo.path / "docs/adr").symlink_to("../design/log/")
    (repo.path / "adr").symlink_to("adr")
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    assert repo.decision("0001-a")["path"] == "design/log/0001-a.md"
    assert [each["path"] for each in repo.errors("--ref", "HEAD")] == ["src/cache.py"]
    (repo.path / "docs/adr").unlink()
    assert listed(repo) == []


@pytest.mark.usefixtures("either_host")
def test_in_the_root_only_numbered_files_are_adrs(repo):
    text = "---\nfiles: [src/cache.py]\n---\n# A\n"
    repo.write_all({".adr-dir": ".\n", "0001-a.md": text, "CHANGELOG.md": text, "posts/2020-01-01-hello.md": text})
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    assert (listed(repo), repo.clone("clone").drift()) == (["0001-a"], [("modified", "src/cache.py")])


@pytest.mark.usefixtures("either_host")
def test_a_successor_is_known_by_its_number_while_that_is_unique(repo):
    repo.write_all({PATH: NYGARD.format("Superseded by ADR-0004"), "adr/0004-elsewhere.md": "# Another log\n"})
    assert repo.decision("0002")["superseded_by"] == []
    repo.write_all({f"docs/adr/{name}/README.md": NYGARD.format("Accepted") for name in ("004-next", "005-last")})
    assert repo.decision("0002")["superseded_by"] == ["004-next"]
    repo.write("docs/adr/0004-twin.md", "# Twin\n")
    assert (repo.decision("0002")["state"], repo.decision("0002")["superseded_by"]) == ("superseded", [])


@pytest.mark.usefixtures("either_host")
def test_a_folder_outside_the_repository_is_pointed_out(repo):
    repo.sandbox.top.write("outside/0001-a.md", "# A\n")
    (repo.path / "adr").symlink_to(repo.sandbox.directory / "outside")
    repo.write(".adr-dir", "../outside\n")
    found = [(each["path"], each["severity"], "out of the repository" in each["message"]) for each in repo.findings()]
    assert (listed(repo), found) == ([], [(".adr-dir", "notice", True), ("adr", "notice", True)])
    (repo.path / "adr").unlink()
    assert [each["path"] for each in repo.findings()] == [".adr-dir"]


@pytest.mark.usefixtures("either_host")
def test_a_linked_file_is_pointed_out_unless_it_leads_to_an_adr(repo):
    repo.write_all({"adr/0001-a.md": NYGARD.format("Proposed"), "design/b.md": NYGARD.format("Proposed")})
    (repo.path / "adr/latest.md").symlink_to("0001-a.md")
    (repo.path / "adr/0002-b.md").symlink_to("../design/b.md")
    found = [(each["path"], each["severity"]) for each in repo.findings()]
    assert (listed(repo), found) == (["0001-a"], [("adr/0002-b.md", "notice")])
    (repo.path / "design/b.md").rename(repo.path / "adr/0002-b.md")
    assert (listed(repo), repo.findings()) == (["0001-a", "0002-b"], [])


@pytest.mark.usefixtures("either_host")
def test_a_linked_subfolder_is_pointed_out_while_it_has_unread_adrs(repo):
    text = NYGARD.format("Proposed")
    repo.write_all({"adr/2027/0001-a.md": text, "cache/README.md": text, "team/README.md": "", "art/a.png": ""})
    inside = {"latest": "2027", "0002-cache": "../cache", "team": "../team", "art": "../art", "a.png": "../art/a.png"}
    for name, target in (inside | {"shared": "../../shared", "b.png": "../../b.png"}).items():
        (repo.path / "adr" / name).symlink_to(target)

    def noticed():
        return sorted(each["path"].removeprefix("adr/") for each in repo.findings())

    assert noticed() == ["0002-cache", "shared"]
    repo.write("team/0003-c.md", text)
    assert (listed(repo), noticed()) == (["0001-a"], ["0002-cache", "shared", "team"])
    repo.write(".haft/config.toml", 'adr_dirs = ["adr/team"]\n')
    assert (listed(repo), noticed()) == (["0001-a", "0003-c"], ["0002-cache", "shared"])


@pytest.mark.usefixtures("either_host")
def test_a_sparse_checkout_reads_the_links_and_pointers_that_it_leaves_out(repo):
    text = NYGARD.format("Proposed")
    repo.write_all({"real/0001-a.md": text, "log/0002-b.md": text, ".adr-dir": "log\n", "docs/index.md": ""})
    (repo.path / "docs/adr").symlink_to("../real")
    (repo.path / "log/latest.md").symlink_to("0002-b.md")
    (repo.path / "log/0003-gone.md").symlink_to("0003-nowhere.md")
    repo.commit()
    whole = listed(repo), [each["path"] for each in repo.findings()]
    repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    sparse = listed(repo), [each["path"] for each in repo.findings()]
    assert sparse == whole == (["0001-a", "0002-b"], ["log/0003-gone.md"])
