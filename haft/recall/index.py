"""The full-text index, in SQLite's FTS5. It is only a cache."""

import os
import re
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

_FILE = "index-1.sqlite"
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS projects (key TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS files (row INTEGER PRIMARY KEY, project TEXT, path BLOB, version TEXT, id TEXT);
CREATE INDEX IF NOT EXISTS by_project ON files (project);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, tokenize = 'porter unicode61 remove_diacritics 2');
"""
_SEARCH = """
SELECT project, id, (SELECT title FROM words WHERE rowid = found), score FROM (
    SELECT rowid AS found, bm25(words, 4, 1) AS score FROM words WHERE words MATCH ? ORDER BY score, rowid LIMIT ?
) JOIN files ON row = found ORDER BY score, id
"""
_COMMON = frozenset(
    """a about all also an and any are as at be been but by can could did do does for from had has have how i if in into
    is it its may more my no not of on or our should so some than that the their them then there these they this to
    us was we were what when where which while who why will with would you your""".split()  # noqa: SIM905
)
_MOST_WORDS = 400
_MOST_POSTINGS = 30_000
"""Scoring costs about a microsecond for each record that has a word. The rarest words go first."""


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
                row = db.execute(
                    "INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", [project, os.fsencode(path), entry.version, ids]
                ).lastrowid
                db.execute(
                    "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", [row, _spaced(title), _spaced(text)]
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
            if path in entries and entries[path].version == version:
                kept.add(path)
            else:
                stale.append([row])
        self._db.executemany("DELETE FROM files WHERE row = ?", stale)
        self._db.executemany("DELETE FROM words WHERE rowid = ?", stale)
        # A deleted record's words otherwise stay in the file until its segments are next merged.
        if stale and not entries:
            self._db.execute("INSERT INTO words (words) VALUES ('optimize')")
        return kept

    def search(self, text: str, limit: int) -> list[Hit]:
        """Only the text's words count, so nothing in it is an operator."""
        words = list(dict.fromkeys(re.findall(r"[^\W_]+", _spaced(text).lower())))
        telling = [word for word in words if word not in _COMMON][:_MOST_WORDS]
        terms = self._rarest([f'"{word}"' for word in telling or words])
        if not terms:
            return []
        rows = self._db.execute(_SEARCH, [" OR ".join(terms), limit])
        return [Hit(project, name, title, score) for project, names, title, score in rows for name in names.split("\n")]

    def _rarest(self, terms: Collection[str]) -> list[str]:
        (records,) = self._db.execute("SELECT coalesce(max(row), 0) FROM files").fetchone()
        if records * len(terms) <= _MOST_POSTINGS:
            return list(terms)
        counts = sorted(
            (self._db.execute("SELECT count(*) FROM words WHERE words MATCH ?", [term]).fetchone()[0], term)
            for term in terms
        )
        kept, postings = list[str](), 0
        for number, term in (each for each in counts if each[0]):
            postings += number
            # To BM25, a word that half of the records have says nothing.
            if kept and (postings > _MOST_POSTINGS or 2 * number >= records):
                break
            kept.append(term)
        return kept


def _storable(text: str) -> str:
    """SQLite takes only UTF-8, which a file's name need not be."""
    return text.encode(errors="replace").decode()


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces between words, so each character counts as one."""
    return text if text.isascii() else re.sub(r"[\u3040-\u30ff\u3400-\u9fff]", r" \g<0> ", text)


def discard(directory: str) -> None:
    for ending in ("", "-wal", "-shm"):
        with suppress(OSError):
            os.unlink(os.path.join(directory, _FILE + ending))
