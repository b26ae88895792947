from tests.sandbox import record
from tests.screens import browse, needs_chromium

MARKUP = '</script><img src="x.png" onerror="console.log(1)"> [a](javascript:b) <!--'


@needs_chromium
def test_the_page_shows_and_finds_everything_and_markup_stays_text(repo):
    cache = repo.json("decide", "Cache quotes", "--file", "src/cache.py", "--implemented", "--reason", MARKUP)["id"]
    repo.haft("claim", cache, "It stays quick", "--verify-after", "2999-03-04")
    repo.haft("decide", MARKUP, "--depends-on", cache)
    repo.write_all({f".haft/decisions/{name}.md": record(name, "db/") for name in ("old", "new")})
    repo.haft("supersede", "old", "--by", "new", "--reason", "Better")
    repo.commit()
    repo.write("src/cache.py", f"LIMIT = '{MARKUP}'\n")
    repo.haft("report", "--output", "out/r.html")
    whole, phone, found, nothing = browse(
        repo, "out/r.html", {}, {"width": 360, "scheme": "dark"}, {"search": "CACHE onerror"}, {"search": "zebra"}
    )
    shown = whole["sections"]
    assert ("1 file drifted" in whole["text"], f"+LIMIT = '{MARKUP}'" in shown["findings"]) == (True, True)
    assert ("src" in shown["coverage"], "March 2999" in shown["timeline"]) == (True, True)
    assert all(text in shown["graph"] for text in ("Graph 2", "About old", "About new", MARKUP))
    assert "img" not in whole["tags"]
    assert all(link.startswith("#") for link in whole["links"])
    assert (phone["overflows"], phone["background"] == whole["background"]) == (False, False)
    assert ("Decisions 1" in found["text"], "About new" in found["text"]) == (True, False)
    assert nothing["text"].count("Nothing matches") == 5
    assert str(repo.path) not in repo.read("out/r.html")


@needs_chromium
def test_the_build_host_writes_a_report_for_each_and_an_index(sandbox, repo):
    repo.decide("Cache quotes", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    for source in (repo.path.as_uri(), str(sandbox.repo("bare", {"a.py": ""}).path), f"{repo.path.as_uri()}-gone"):
        repo.haft("repos", "add", source)
    repo.haft("repos", "scan", status=1)
    (sandbox.directory / "bare/.haft/decisions").mkdir(parents=True)
    (sandbox.directory / "bare/.haft/decisions/private.md").write_text("# Not committed\n")
    rows = repo.json("repos", "report", "--output", "www", status=1)["repos"]
    assert [row["state"] for row in rows] == ["errors", "no report", "unwatched"]
    (index,) = browse(repo, "www/index.html", {})
    drifted, empty = (browse(repo, f"www/{link}", {})[0]["text"] for link in index["links"])
    assert ("+LIMIT = 2" in drifted, "No decisions yet" in empty) == (True, True)


def test_only_a_report_is_written_over(repo):
    for _ in range(2):
        repo.haft("report")
    assert "is no report" in repo.refuses("report", "--output", "src/cache.py")


def test_a_file_that_was_never_committed_stays_out(repo):
    repo.write_all({"src/gone.env": "KEY=first-secret\n", "src/edited.env": "KEY=second-secret\n"})
    repo.decide("Cache quotes", "src/")
    repo.write_all({"src/new.env": "KEY=third-secret\n", "src/edited.env": "KEY=\n", "src/cache.py": "LIMIT = 2\n"})
    for name in ("src/gone.env", "src/retry.py"):
        (repo.path / name).unlink()
    assert repo.haft("diff", "--json").stdout.count("-secret") == 3
    repo.haft("report")
    page = repo.read("haft-report.html")
    assert "-secret" not in page
    assert all(text in page for text in ("src/new.env", "+LIMIT = 2", "-# src/retry.py"))
