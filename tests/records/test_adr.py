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
        ("We cache quotes.\n", "0002-cache-quotes", "implemented"),
    ],
)
def test_titles_and_statuses(text, title, status):
    parsed = read(PATH, text.encode())
    assert (parsed.content.title, parsed.content.status, parsed.problems) == (title, status, ())


def test_an_unknown_status_is_pointed_out():
    parsed = read(PATH, NYGARD.format("Maybe").encode())
    assert (parsed.content.status, parsed.problems[0].line) == ("active", 7)


def test_folders_are_found_and_templates_and_indexes_are_not_read(repo):
    text = NYGARD.format("Accepted")
    repo.write_all({f"docs/adr/{name}.md": text for name in ("README", "index", "template", "0000-adr-template", "a")})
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
    repo.haft("unbind", "ARCH-001", "src/**/*.py", "--reason", "Too wide")
    assert (repo.decision("ARCH-001")["bindings"], repo.drift(), repo.read(path)) == (["db/"], [], text)
    repo.haft("bind", "ARCH-001", "src/**/*.py")
    assert sorted(repo.decision("ARCH-001")["bindings"]) == ["db/", "src/**/*.py"]
