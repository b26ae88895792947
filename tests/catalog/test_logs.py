"""Which files are read as ADRs, under which ids, and which ADR supersedes which."""

import random

import pytest

from haft.catalog.loader import Loader
from haft.git.repository import Repository
from haft.git.worktree import Mode, WorkTree
from haft.records import layout

CONFIG = ".haft/config.toml"
ONE_FILE = "# Log\n\n### ADR-001: Cache\n\nWe cache.\n\n### ADR-002: Queue\n\nWe queue.\n"
QUINT = "---\ntype: DRR\nwinner_id: a\ncreated: 2026-01-14T15:55:19-05:00\ncontent_hash: 1\n---\n# Cache\n"
NOT_YAML = "---\nscope: [a\nkind: system\ncontent_hash: 1\n---\n"


def adr(status="Accepted", title="Cache", below=""):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\nWe do it.\n{below}"


def annex(name, title="Cache", file=""):
    return f"---\nkind: AdrAnnex\nadr: {name}\nadr_file: {file}\naffected_files: [src/]\n---\n# {title}\n"


class Files:
    """A work tree that is told of each change, as the daemon's is, with no git process for any."""

    def __init__(self, repo):
        self._repo = repo
        self._git = Repository(str(repo.path), repo.sandbox.env)
        self.tree = WorkTree(self._git, layout.ROOTS, Mode.FOREGROUND)
        self.loader = Loader(self.tree)
        self.catalog = self.loader.catalog

    def put(self, files):
        for path, text in files.items():
            if text is not None:
                self._repo.write(path, text)
                self.tree.put(path)
            elif path in self.tree.files:
                self.tree.remove(path)
        self.loader.take_changes()
        return self

    def afresh(self):
        other = Files(self._repo)
        for path in self.tree.files:
            other.tree.put(path)
        return other.put({})

    @property
    def ids(self):
        return sorted(self.catalog.cases)

    @property
    def noticed(self):
        troubled = ((path, fault) for path in self.catalog.troubled_paths for fault in self.catalog.files[path].faults)
        return sorted((path, fault.fatal) for path, fault in (*self.loader.adrs.notices, *troubled))

    @property
    def bound(self):
        return sorted(name for name, case in self.catalog.cases.items() if case.decision.bindings)


@pytest.fixture
def files(sandbox):
    return Files(sandbox.repo())


def test_logs_are_found_with_no_configuration(files):
    logs = {
        "docs/adrs/0001-a.rst": "0001-a",
        "docs/development/ADRs/next/b.mdx": "b",
        "docs/developer/decision-records/2026-01-05-queue/README.md": "2026-01-05-queue",
        "docs/developer/decision-records/2026-01-06-load-tests/README.md": "2026-01-06-load-tests",
        "back/doc/adr/0001-c.adoc": "0001-c",
        "front/docs/adr/0001-d.md": "0001-d",
        "handbook/09-architecture-decisions/e.md": "e",
        "bible/decisions/AOS-ADR-0001.md": "AOS-ADR-0001",
        "docs/architecture/adr-007-f.md": "adr-007-f",
        "design/0001-g.md": "0001-g",
        "tool/notes/0001-h.md": "0001-h",
    }
    files.put(dict.fromkeys(logs, adr()) | {"tool/.adr-dir": "notes\n"})
    assert (files.ids, files.noticed) == (sorted(logs.values()), [])
    assert files.loader.adrs.paths == logs.keys()


def test_fixtures_copies_and_other_pages_are_passed_over(files):
    folders = ("tests/fixtures/doc/adr", "vendor/x/docs/adr", "site/src/generated/decisions", "crates/adrs/tests")
    folders += ("core/integration-tests/project/docs/adr", "eval/corpus/a/adrs", "3rdparty/x/adr")
    files.put({"site/decisions/0001-a.md": '--8<-- "docs/adrs/0001-b.md"\n', ".claude/commands/adr.md": "Write one."})
    files.put({f"{folder}/0001-a.md": adr() for folder in folders})
    plain = ("src/decisions/usage.md", "DESIGN.md", "docs/design/001-colours.md", "docs/adrs/how-we-work.md")
    plain += ("course/03-decisions/01-if.md", "docs/open-decisions.md", "diagrams/ADR-0001/README.md")
    files.put(dict.fromkeys(plain, "# Page\n\nOf the manual.\n") | {"docs/adrs/0001-b.md": adr()})
    files.put({"docs/adrs/README.md": "# Index\n\n## ADR-1: Cache\n\n## ADR-1: Again\n"})
    assert (files.ids, files.noticed) == (["0001-b"], [])


@pytest.mark.parametrize(
    ("unread", "place"),
    [
        ({"examples/shop/docs/adr/0001-a.md": adr()}, "examples/shop/docs/adr"),
        ({"docs/tasks/cart/adr.md": ONE_FILE}, "docs/tasks/**/adr.md"),
        ({"teps/0001-a.md": "---\nstatus: implemented\n---\n# A\n"}, "teps"),
        ({"enhancements/a.md": "---\nstatus: provisional\n---\n# A\n"}, "enhancements"),
        ({"notes/adr-001-cache.md": "# Cache\n\nWe cache.\n"}, "notes"),
        ({"docs/adrs/cache.md": "# Cache\n\nWe cache.\n"}, "docs/adrs"),
    ],
)
def test_what_looks_like_an_adr_and_is_not_read_gets_a_notice_that_says_what_to_do(files, unread, place):
    assert (files.put(unread).ids, files.noticed) == ([], [(*unread, False)])
    assert f'"{place}"' in files.loader.adrs.notices[0][1].cause
    assert (files.put({CONFIG: f'adr_dirs = ["!{place}"]'}).ids, files.noticed) == ([], [])
    assert (bool(files.put({CONFIG: f'adr_dirs = ["{place}"]'}).ids), files.noticed) == (True, [])


def test_another_format_and_a_log_with_no_headings_get_a_notice(files):
    files.put({"docs/adr/0001-a.org": "* A", "DECISIONS.md": "| ADR | What |\n|-|-|\n| 1 | Cache |\n"})
    assert files.noticed == [("DECISIONS.md", False), ("docs/adr/0001-a.org", False)]
    assert files.put({"docs/adr/0001-a.md": adr()}).noticed == []


def test_a_copy_of_a_whole_log_is_not_read(files):
    for folder in ("website/adr", "engine/docs/adr"):
        files.put({f"{folder}/000{number}-a.md": adr() for number in (1, 2, 3)})
    assert {each.path.rpartition("/")[0] for each in files.catalog.decisions.values()} == {"engine/docs/adr"}
    assert files.noticed == [("website/adr/0001-a.md", False)]


def test_a_glob_is_expanded_and_a_misspelt_place_or_key_gets_a_notice(files):
    files.put({f"services/{name}/why/{name}.md": adr() for name in "ab"})
    assert (files.put({CONFIG: 'adr_dirs = ["services/*/why"]'}).ids, files.noticed) == (["a", "b"], [])
    for pointer, text in [
        (CONFIG, 'adr_dirs = ["servcies/*/why"]'),
        (CONFIG, 'adr_dirs = ["services/a/wyh"]'),
        (CONFIG, 'adr_dir = ["services"]'),
        (".log4brains.yml", "project:\n  adrFolder: ./servcies\n"),
        (".log4brains.yml", "project:\n  adrfolder: ./services\n"),
        (".adr-dir", "servcies\n"),
    ]:
        assert (files.put({CONFIG: None, pointer: text}).ids, files.noticed) == ([], [(pointer, False)]), text
        files.put({pointer: None})


def test_a_kubernetes_proposal_has_its_status_in_the_file_beside_it(files):
    files.put({CONFIG: 'adr_dirs = ["keps"]', "keps/sig-a/1234-cache/README.md": "# KEP-1234: Cache\n"})
    for facts, status, notices in [("status: withdrawn", "deprecated", 0), ("status: [", "active", 1)]:
        files.put({"keps/sig-a/1234-cache/kep.yaml": f"title: Cache\n{facts}\n"})
        assert (files.catalog.decisions["1234-cache"].status, len(files.noticed)) == (status, notices)


def test_quint_code_4(files):
    others = (".quint/knowledge/L2/a.md", ".quint/evidence/a.md")
    files.put({".quint/decisions/DRR-2026-01-14-cache.md": QUINT} | dict.fromkeys(others, NOT_YAML))
    assert (files.ids, files.noticed) == (["DRR-2026-01-14-cache"], [])
    assert files.catalog.cases["DRR-2026-01-14-cache"].implemented


def test_a_broken_file_that_was_merely_found_is_an_error_once_it_is_bound(files):
    assert files.put({"web/adr/0001-a.md": NOT_YAML}).noticed == [("web/adr/0001-a.md", False)]
    assert files.put({".haft/adrs/a.md": annex("0001-a")}).noticed == [("web/adr/0001-a.md", True)]


def test_the_ids_of_the_first_release_stay_when_more_is_found(files):
    files.put(
        {"docs/adr/0001-a.md": adr(), ".haft/adrs/0001-a.md": annex("0001-a"), ".haft/decisions/0002-b.md": "# B"}
    )
    files.put(dict.fromkeys(("web/adr/0001-a.md", "web/adr/0002-b.md"), adr()))
    assert (files.ids, files.bound) == (["0001-a", "0002-b", "web-adr-0001-a", "web-adr-0002-b"], ["0001-a"])
    assert "log" not in files.put({"docs/adr/log.md": ONE_FILE.replace("ADR-00", "ADR-10")}).ids
    assert files.put({".haft/adrs/log.md": annex("log")}).bound == ["0001-a", "log"]


@pytest.mark.parametrize("name", ["adr.template", "CHANGELOG", "license", "README.fr", "api-001/notes"])
def test_a_page_that_the_first_release_took_for_an_adr_stays_one_if_it_was_bound(files, name):
    own = name.rpartition("/")[2]
    assert files.put({f"docs/adr/{name}.md": "# Page\n\nOf the log.\n"}).ids == []
    assert (files.put({".haft/adrs/a.md": annex(own)}).bound, files.afresh().bound) == ([own], [own])
    assert files.put({".haft/adrs/a.md": None}).ids == []


def test_an_adr_may_be_about_a_changelog_or_a_template(files):
    files.put(dict.fromkeys(("docs/adr/changelog.md", "docs/adr/0007-mail.template.md"), adr()))
    files.put({"docs/adr/0009-template-go.md": adr()})
    assert files.ids == ["0007-mail.template", "0009-template-go", "changelog"]


def test_a_page_that_the_first_release_passed_over_takes_no_id_away(files):
    files.put({"docs/adr/0001-a.md": adr(), "docs/adr/0001-a/README.md": "# Pictures\n\nOf the cache.\n"})
    assert files.catalog.decisions["0001-a"].path == "docs/adr/0001-a.md"


def test_two_formats_of_one_name_have_two_ids(files):
    files.put(dict.fromkeys(("web/adr/1-a.adoc", "web/adr/1-a.md"), adr()))
    assert files.ids == ["web-adr-1-a", "web-adr-1-a-adoc"]


def test_the_rules_in_the_header_of_a_one_file_log_hold_whatever_its_entries_say(files):
    entries = "# Log\n\n### ADR-1: Cache\n\nStatus: rejected\n\n### ADR-2: Queue\n"
    files.put({"DECISIONS.md": f"---\nrules:\n  - forbid_path: a\n---\n{entries}"})
    case = files.catalog.cases["DECISIONS"]
    assert (len(case.decision.rules), case.retired, files.noticed) == (1, None, [("DECISIONS.md", False)])


def test_a_bound_adr_keeps_its_id_when_a_namesake_comes(files):
    files.put({"web/adr/1-a.md": adr(), ".haft/adrs/a.md": annex("1-a", file="web/adr/1-a.md")})
    files.put({"docs/adr/1-a.md": adr()})
    assert (files.ids, files.catalog.decisions["1-a"].path) == (["1-a", "docs-adr-1-a"], "web/adr/1-a.md")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (adr("Superseded by [2](b.md) (was: amended)"), adr()),
        ("---\nstatus: superseded by [2](b.md) (was: amended)\n---\n", adr()),
        ("---\nstatus: accepted\nsuperseded-by: [ADR-0002]\n---\n", adr()),
        (adr(below="\n## Links\n\n- Superseded by [Queue](0002-b.md)\n"), adr()),
        ("# A\n\n## Note\n\nThis document is superseded by a wider one:\n[Queue][q].\n\n[q]: ./0002-b.md\n", adr()),
        (adr(), adr(below="\nThis ADR supersedes the [1. Cache](0001-a.md).\n")),
        (adr(), adr("Accepted\n\nSupersedes 1")),
        (adr(), adr("Accepted. Supersedes ADR-0001 and ADR-0007.")),
        (adr(), "# B\n\n- **Supersedes**: [1. Cache](./0001-a.md)\n"),
        (adr(), "---\nreplaces:\n- TEP-0001\n---\n# TEP-0002: B\n"),
    ],
)
def test_either_adr_can_say_that_one_supersedes_the_other(files, old, new):
    name = "b" if "(b.md)" in old else "0002-b"
    files.put({"docs/adr/0001-a.md": old, "web/adr/0001-z.md": adr()}).put({f"docs/adr/{name}.md": new})
    cases = files.catalog.cases
    assert (cases["0001-a"].retired, cases["0001-a"].successors, cases["0001-z"].retired) == (
        "superseded",
        (name,),
        None,
    )


def test_what_does_not_supersede(files):
    files.put({"docs/adr/0001-a.md": adr()})
    for text in [
        adr("Proposed\n\nSupersedes 1"),
        adr("Rejected\n\nSupersedes 1"),
        adr("Accepted\n\nPartially supersedes 1"),
        adr("Accepted\n\nSupersedes ADR-1 for the cache"),
        adr("Accepted\n\nSupersedes [ADR-1](0001-a.md) §3"),
        adr("Accepted\n\nSupersedes [ADR-1](0001-a.md#timeout)"),
        adr("Accepted\n\nSupersedes ADR-1, item 2"),
        adr("Accepted\n\nSupersedes ADR-1 once the migration is done"),
        adr("Accepted\n\nReplaces 1 service with three"),
        adr("Accepted\n\nSupersedes RFC-1"),
        adr(below="\nThis decision replaces the timeout of [ADR 1](0001-a.md).\n"),
        adr(below="\nThis ADR supersedes the [ADR 1](0001-a.md) timeout.\n"),
        adr(below="\nThis ADR supersedes ADR-1's timeout.\n"),
        adr(below="\nThis ADR supersedes ADR-1 on timeouts.\n"),
        "# B\n\nSupersedes: none, but see [1](0001-a.md)\n",
        adr(below="\n## Links\n\n- [ADR-9](0009-x.md) (supersedes ADR-1)\n"),
    ]:
        assert files.put({"docs/adr/0002-b.md": text}).catalog.cases["0001-a"].retired is None, text
    files.put(
        {"docs/adr/0001-a.md": adr("Superseded in part by 2"), "docs/adr/0002-b.md": adr("Accepted. Supersedes 1")}
    )
    assert files.catalog.cases["0001-a"].retired is None


def test_what_is_said_of_something_else_does_not_retire_an_adr(files):
    files.put({"docs/adr/0002-b.md": adr()})
    for text in [
        "# A\n\nStatus: accepted\n\nThe old client (superseded by ADR-2) is gone.\n",
        adr(below="\n## Links\n\n- Memcached, replaced by [Redis](../redis.md)\n"),
        adr(below="\n## Related\n\n- [ADR-9](0009-x.md)\n  - Superseded by [ADR-2](0002-b.md)\n"),
        "---\nstatus: accepted\nsuperseded-by: [/enhancements/our-past-effort.md, NNNN-title.md, 0]\n---\n",
    ]:
        assert files.put({"docs/adr/0001-a.md": text}).catalog.cases["0001-a"].retired is None, text


def test_the_go_hafts_successor_is_named(files):
    record = "---\nid: {}\nkind: DecisionRecord\nstatus: {}\n---\n"
    old = record.format("dec-1", "superseded") + "## Superseded (2026-01-05)\n\n**Replaced by:** dec-2\n**Reason:** x\n"
    files.put({".haft/decisions/a.md": old}).put({".haft/decisions/b.md": record.format("dec-2", "active")})
    assert files.catalog.cases["dec-1"].successors == ("dec-2",)


@pytest.mark.parametrize(
    ("before", "after", "bound"),
    [
        (
            "0002-cache",
            {"0005-cache.md": adr(title="Other words"), "0002-queue.md": adr(title="Queue")},
            ["0005-cache"],
        ),
        ("0002-cache", {"archive/0002-caching.rst": "Cache\n=====\n"}, ["0002-caching"]),
        ("ADR-002", {"ADR-005.md": adr(), "ADR-002.md": adr(title="Queue")}, ["ADR-005"]),
        ("0002-cache", {"0002-queue.md": adr(title="Queue")}, []),
        ("0002-cache", {"0003-cache.md": adr(), "0004-cache.md": adr()}, []),
        ("0002-cache", {"0003-queue.md": adr(title="Queue"), "../decisions/0004-cache.md": adr()}, []),
    ],
)
def test_an_annex_follows_its_adr_only_where_that_is_certain(files, before, after, bound):
    path = f"docs/adr/{before}.md"
    files.put({path: adr(), ".haft/adrs/a.md": annex(before, file=path)})
    files.put({path: None} | {f"docs/adr/{name}".replace("adr/../", ""): text for name, text in after.items()})
    assert (files.bound, files.afresh().bound) == (bound, bound)


def test_a_later_adr_is_not_retired_in_place_of_a_deleted_one_of_its_name(files):
    retirement = "---\nkind: RefreshReport\naction: deprecate\ntargets: [0002-cache]\n---\n"
    files.put({".haft/refresh/a.md": retirement, "docs/adr/0009-cache.md": adr()})
    assert files.catalog.cases["0009-cache"].retired is None


def test_changes_one_by_one_give_what_a_fresh_reading_gives(files):
    adrs = [adr(), adr(title="Queue"), adr("Accepted\n\nSupersedes 1"), adr("Superseded by [2](0002-b.md)"), NOT_YAML]
    names = ("0001-a", "0002-a", "0002-b", "ADR-001", "ADR-002")
    choices = {f"{folder}/{name}.md": adrs for folder in ("docs/adr", "web/adr") for name in names}
    choices |= dict.fromkeys(("DECISIONS.md", "docs/adr/log.md"), (ONE_FILE, ONE_FILE.replace("001", "003")))
    annexes = [
        annex(name, file=file) for name in (*names, "log", "ADR-001-cache") for file in ("", f"web/adr/{name}.md")
    ]
    choices |= dict.fromkeys((".haft/adrs/a.md", ".haft/adrs/b.md"), annexes)
    choices |= {CONFIG: ['adr_dirs = ["!web"]', 'adr_dirs = ["w*"]'], ".haft/decisions/0002-b.md": ["# B"]}
    chance = random.Random(1)
    for step in range(150):
        paths = chance.sample(sorted(choices), 2)
        files.put({path: chance.choice(choices[path]) if chance.random() < 0.5 else None for path in paths})
        fresh = files.afresh()
        assert (files.catalog.cases, files.noticed) == (fresh.catalog.cases, fresh.noticed), step
