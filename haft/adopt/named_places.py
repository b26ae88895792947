"""The files and folders that a sentence names."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from haft.git.paths import parent, self_and_parents

_PATH = re.compile(r"(?<![\w:/.@-])(?:\.{0,2}/)*+\.?[\w@-][\w.@/-]*+", re.ASCII)


class Named(NamedTuple):
    path: str
    """With no `/` at its end."""
    start: int
    end: int


class Places:
    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.folders = Counter(above for path in files for above in self_and_parents(parent(path)) if above)
        """The number of files below each."""
        self._by_name: dict[str, list[str]] = {}
        for path in (*files, *self.folders):
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def called(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def named_in(self, text: str, page: str) -> Iterator[Named]:
        """From the root, from the page that has the text, or by an end that only one path has."""
        for found in _PATH.finditer(text):
            word = found[0].rstrip(".")
            if "/" not in word and "." not in word.strip(".") and not _is_a_file_with_no_ending(word):
                continue
            beside = posixpath.normpath(posixpath.join(parent(page), word))
            plain = word.lstrip("/").removeprefix("./").rstrip("/")
            places = [each for each in (plain, beside) if each in self]
            ends = [each for each in self.called(plain.rpartition("/")[2]) if each.endswith(f"/{plain}")]
            for path in places[:1] or (ends if len(ends) == 1 else ()):
                yield Named(path, found.start(), found.start() + len(word))

    def spelled(self, path: str) -> str:
        return path if path in self.files else f"{path}/"


def _is_a_file_with_no_ending(word: str) -> bool:
    return word in {"Dockerfile", "Containerfile", "Makefile", "Jenkinsfile", "Procfile", "CODEOWNERS"}
