import pytest

from tests.rules.import_samples import PROJECTS
from tests.rules.importing import as_windows_saves, assert_marks, marked, outcomes


@pytest.mark.parametrize("saved", [dict, as_windows_saves])
@pytest.mark.parametrize("project", PROJECTS)
def test_rules_find_the_marked_imports(ruling, project, saved):
    files, rules = PROJECTS[project]
    assert all(marked(files, mark) for mark in rules)
    assert_marks(ruling, saved(files), **rules)


@pytest.mark.parametrize(
    ("project", "spellings"),
    [
        ("python", "shop.db shop.db.* shop/db src/shop/db ./src/shop/db/ src/shop/db/** src/shop/db/* **/db/ sh*.db"),
        ("script", "src/db src/db/** /src/db/ db"),
        ("go", "example.com/app/internal/db example.com/app/internal/db/... ./app/internal/db/... internal/db"),
        ("rust", "crate::db shop-app::db crate::db::* app/src/db"),
        ("java", "com.shop.db com.shop.db.* com/shop/db com.*.db **/db/**"),
    ],
)
def test_each_spelling_of_a_target_finds_the_same(ruling, project, spellings):
    files, _ = PROJECTS[project]
    found = outcomes(ruling, files, {text: {"forbid_import": text} for text in spellings.split()})
    assert found == dict.fromkeys(spellings.split(), marked(files, "db"))
