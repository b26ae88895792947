"""The full-text index, in SQLite's FTS5. It is only a cache."""

import os
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from haft.recall import terms
from haft.recall.stored_text import MATCH_END, MATCH_START, Excerpt, excerpt, stored

EDITION = "2 "
"""It starts every stamp and version, so that text which an earlier haft stored in another way is stored again."""
_FILE = "index-1.sqlite"
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS projects (key TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS files (row INTEGER PRIMARY KEY, project TEXT, path BLOB, version TEXT, id TEXT);
CREATE INDEX IF NOT EXISTS by_project ON files (project);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE IF NOT EXISTS stems USING fts5vocab (words, row);
"""
_SCORES = "SELECT rowid AS found, bm25(words, 4, 1) * ? AS part FROM words WHERE words MATCH ? LIMIT -1"
"""The limit keeps SQLite from merging this into the query around it, where bm25 cannot be called."""
_SEARCH = """
SELECT project, id, (SELECT title FROM words WHERE rowid = found), score, found FROM (
    SELECT found, sum(part) AS score FROM ({}) GROUP BY found ORDER BY score, found LIMIT ?
) JOIN files ON row = found ORDER BY score, id
"""
_MARKED = """
SELECT rowid, highlight(words, 0, ?1, ?2), highlight(words, 1, ?1, ?2) FROM words
WHERE words MATCH ?3 AND rowid BETWEEN ?4 AND ?5 AND +rowid IN ({})
"""
_COMPLETED_WEIGHT = 0.5
"""A word that only begins with what was asked for counts less than the word itself."""


class Entry(NamedTuple):
    version: str
    ids: list[str]
    """The decisions or notes that a match leads to."""
    title: str
    text: Callable[[], str]
    """It is called only if the index lacks this version."""


class Hit(NamedTuple):
    project: str
    id: str
    title: str
    score: float
    """Lower is better."""
    row: int


class Matches(NamedTuple):
    hits: list[Hit]
    query: str
    """What the index was asked."""


class Index:
    def __init__(self, directory: str | None) -> None:
        """With no directory it lives in memory. Raises sqlite3.Error, as every method may."""
        self._db = sqlite3.connect(os.path.join(directory, _FILE) if directory else ":memory:", timeout=60)
        try:
            self._db.executescript(_SCHEMA + "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
        except sqlite3.Error:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, stamp FROM projects"))

    def update(self, project: str, stamp: str, entries: Mapping[str, Entry]) -> None:
        """Make a project's files those that are given, by path."""
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            indexed = self._keep_only(project, entries)
            for path in sorted(entries.keys() - indexed):
                entry = entries[path]
                ids, title, text = (_storable(each) for each in ("\n".join(entry.ids), entry.title, entry.text()))
                version = EDITION + entry.version
                row = db.execute(
                    "INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", [project, os.fsencode(path), version, ids]
                ).lastrowid
                db.execute(
                    "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", [row, stored(title), stored(text)]
                )
            db.execute("REPLACE INTO projects VALUES (?, ?)", [project, stamp])

    def forget(self, project: str) -> None:
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            self._keep_only(project, {})
            db.execute("DELETE FROM projects WHERE key = ?", [project])

    def _keep_only(self, project: str, entries: Mapping[str, Entry]) -> set[str]:
        """Delete a project's other files and versions. Returns the paths that stay."""
        kept, stale = set(), []
        for row, name, version in self._db.execute("SELECT row, path, version FROM files WHERE project = ?", [project]):
            path = os.fsdecode(name)
            if path in entries and EDITION + entries[path].version == version:
                kept.add(path)
            else:
                stale.append([row])
        self._db.executemany("DELETE FROM files WHERE row = ?", stale)
        self._db.executemany("DELETE FROM words WHERE rowid = ?", stale)
        # A deleted record's words otherwise stay in the file until its segments are next merged.
        if stale and not entries:
            self._db.execute("INSERT INTO words (words) VALUES ('optimize')")
        return kept

    def search(self, text: str, limit: int) -> Matches:
        """From here on this index is read as it is now, so that `excerpts` finds the same rows."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN")
        whole, completed = terms.choose(self._db, text)
        parts = [(weight, " OR ".join(each)) for weight, each in ((1, whole), (_COMPLETED_WEIGHT, completed)) if each]
        if not parts:
            return Matches([], "")
        search = _SEARCH.format(" UNION ALL ".join([f"SELECT * FROM ({_SCORES})"] * len(parts)))
        rows = self._db.execute(search, [*(value for part in parts for value in part), limit])
        hits = [Hit(project, name, *rest) for project, names, *rest in rows for name in names.split("\n")]
        return Matches(hits, " OR ".join(whole + completed))

    def excerpts(self, query: str, rows: Collection[int]) -> dict[int, Excerpt]:
        if not rows:
            return {}
        statement = _MARKED.format(", ".join(map(str, rows)))
        marked = self._db.execute(statement, [MATCH_START, MATCH_END, query, min(rows), max(rows)])
        return {row: excerpt(title, body) for row, title, body in marked}


def _storable(text: str) -> str:
    """SQLite takes only UTF-8, which a file's name need not be."""
    return text.encode(errors="replace").decode()


def discard(directory: str) -> None:
    for ending in ("", "-wal", "-shm"):
        with suppress(OSError):
            os.unlink(os.path.join(directory, _FILE + ending))
