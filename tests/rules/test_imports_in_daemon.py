"""What an import leads to depends on other files. An edit has to outdate all that it affects, and little else."""

import random

import pytest

from haft.rules.kinds.imports import ImportJudge
from haft.rules.kinds.layers import LayersJudge
from tests.benchmarks.import_graphs import files_of, haft_edges
from tests.benchmarks.import_judges import by_grimp
from tests.rules.import_samples import PROJECTS
from tests.rules.importing import outcomes
from tests.sandbox import PROJECT

RESOLVED = ["python", "script", "go", "rust", "java"]


@pytest.mark.parametrize("project", RESOLVED)
def test_it_agrees_with_a_fresh_start_after_any_edits(ruling, project):
    files, rules = PROJECTS[project]
    rules = rules | {"glob": "**/p??l.*"}
    outcomes(ruling, files, {mark: as_rule(rule) for mark, rule in rules.items()})
    chance = random.Random(project)
    present = dict(files)
    results = set()
    for _ in range(8):
        edits = {}
        for path in chance.sample(sorted(files), 3):
            is_intact = present.get(path) == files[path]
            edits[path] = chance.choice([None, None, "", files[path][:-9]]) if is_intact else files[path]
        present |= edits
        ruling.change(edits)
        assert ruling.agrees_with_a_fresh_start(), edits
        results.add(tuple(finding.message for finding in ruling.findings()))
    assert len(results) > 2


@pytest.mark.parametrize(
    ("project", "edited", "new"),
    [
        ("python", "src/shop/db/pool.py", "src/shop/db/new/__init__.py"),
        ("script", "src/db/pool.ts", "src/db/new.ts"),
        ("go", "app/internal/db/pool.go", "app/internal/new/new.go"),
        ("rust", "app/src/db/pool.rs", "app/src/db/new.rs"),
        ("java", "app/src/main/java/com/shop/db/Pool.java", "app/src/main/java/com/shop/db/more/New.java"),
    ],
)
def test_a_save_or_a_new_file_has_no_other_file_judged(ruling, monkeypatch, project, edited, new):
    files, rules = PROJECTS[project]
    outcomes(ruling, files, {mark: as_rule(rule) for mark, rule in rules.items()})
    judged = set()
    for kind in (ImportJudge, LayersJudge):
        monkeypatch.setattr(kind, "judge", lambda self, path, _: judged.add(path) or ())
    ruling.change({edited: files[edited] + "\n", new: "", "notes/new.md": ""})
    assert judged - {new} == {edited}


def test_a_new_directory_can_change_what_a_target_means(ruling):
    files = {"tsconfig.json": '{"compilerOptions": {"paths": {"~*": ["./db/*"]}}}', "web/a.ts": 'import "~pool";\n'}
    assert outcomes(ruling, files, {"db": {"forbid_import": "db"}}) == {"db": []}
    ruling.change({"db/pool.ts": ""})
    assert ruling.broken() == ["web/a.ts:1"]
    ruling.change({"tsconfig.json": "{}"})
    assert ruling.broken() == []


def test_it_finds_the_imports_that_grimp_does_in_a_part_of_haft(sandbox):
    paths = [*(PROJECT / "haft/rules").rglob("*.py"), *(PROJECT / "haft/facts").rglob("*.py")]
    sources = {str(path.relative_to(PROJECT)): "" for path in (PROJECT / "haft").rglob("*.py")}
    sources |= {str(path.relative_to(PROJECT)): path.read_text() for path in paths}
    repo = sandbox.repo(files=sources)
    graph = by_grimp(repo.path, sources)
    assert len(graph.edges) > 500
    assert haft_edges(files_of(repo.path, sandbox.env), "python", graph) == (graph.edges, [])


def as_rule(rule):
    return {"forbid_import": rule} if isinstance(rule, str) else rule
