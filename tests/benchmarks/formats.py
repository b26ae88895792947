"""Measures both ways in which the proof of a cosmetic change to a data file can be wrong, on real files.

    python -m tests.benchmarks.formats DIRECTORY...

It needs taplo, prettier, xmllint and tofu on PATH, and changes nothing in the directories. It exits with 1 if a change
of data is called cosmetic, or if fewer than 99% of the files whose data the formatter kept are.
"""

import argparse
import difflib
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import zip_longest
from pathlib import Path

from haft.syntax.formats.changes import changes
from haft.syntax.formats.document import Document, read
from haft.syntax.formats.names import Format, format_of
from tests.syntax.formats import judges

_PRETTIER = "prettier --write --no-config --no-editorconfig --log-level silent --print-width 60 --tab-width 3"
FORMATTERS = {
    Format.TOML: "taplo fmt --no-auto-config -o column_width=60 -o align_entries=true -o indent_tables=true *",
    Format.JSON: f"{_PRETTIER} --parser jsonc --trailing-comma all *",
    Format.YAML: f"{_PRETTIER} --single-quote *",
    Format.XML: 'for file in *; do xmllint --nonet --format "$file" --output "$file"; done',
    # Nearly all HCL is formatted already, and `tofu fmt` has no options, so `_untidy` gives it something to do.
    Format.HCL: 'for file in *; do tofu fmt "$file"; done',
}
_LARGEST_MUTATED = 4000
_LARGEST_SAMPLED = 300_000


def sample(directories, size, seed):
    """Up to `size` different files of each format, taken from each directory in turn."""
    found = defaultdict(lambda: defaultdict(list))
    for directory in directories:
        for folder, folders, names in directory.walk():
            folders[:] = sorted(set(folders) - {".git", "node_modules"})
            for path in (folder / name for name in sorted(names)):
                if (format := format_of(path.name)) and path.is_file() and path.stat().st_size < _LARGEST_SAMPLED:
                    found[format][directory].append(path)
    sampled = {}
    for format, by_directory in found.items():
        for paths in by_directory.values():
            random.Random(seed).shuffle(paths)
        files = {}
        for path in (path for turn in zip_longest(*by_directory.values()) for path in turn if path):
            if len(files) < size:
                files.setdefault(path.read_bytes(), path)
        sampled[format] = {path: content for content, path in files.items()}
    return sampled


def _untidy(source):
    """Takes out the indentation and the alignment of HCL, except in a file that has a heredoc."""
    if b"<<" in source:
        return source
    return b"\n".join(line.strip().replace(b"  = ", b" = ", 1) for line in source.split(b"\n"))


def formatted(format, documents):
    """The files that the formatter changed, those whose data the judge saw it change, and the cosmetic ones."""
    changed = spoiled = cosmetic = 0
    with tempfile.TemporaryDirectory() as scratch:
        copies = {}
        for number, (path, document) in enumerate(documents.items()):
            source = _untidy(document.source) if format is Format.HCL else path.read_bytes()
            copy = Path(scratch, f"{number}.{'tf' if format is Format.HCL else format}")
            copy.write_bytes(source)
            copies[path] = copy, source
        subprocess.run(FORMATTERS[format], shell=True, cwd=scratch, capture_output=True, check=False)
        for path, (copy, source) in copies.items():
            if copy.read_bytes() == source:
                continue
            changed += 1
            before, after = read(format, source), read(format, copy.read_bytes())
            if not isinstance(before, Document) or not isinstance(after, Document):
                print(f"{path}: {before} and then {after}", file=sys.stderr)
            elif before.fingerprint(before.roots) != after.fingerprint(after.roots):
                spoiled += judges.differ(*(judges.data(format, each.source.decode()) for each in (before, after)))
                print(f"{path}: {changes(before, after)[0][:2]}", file=sys.stderr)
            else:
                cosmetic += 1
    return changed, spoiled, cosmetic


def mutated(format, documents, wanted, seed):
    """Of the seeded changes that the judge sees, how many there were, how many haft read, and how many it missed."""
    small = {path: each for path, each in documents.items() if 0 < len(each.source) <= _LARGEST_MUTATED}
    judged = [(path, each, data) for path, each in small.items() if (data := judges.data(format, each.source.decode()))]
    chance = random.Random(seed)
    seen = parsed = missed = 0
    while judged and seen < wanted:
        path, before, old_data = chance.choice(judged)
        old_text = before.source.decode()
        text = judges.mutate(old_text, format, chance)
        # haft reads every variant, also those that the judge refuses: none may raise an error.
        after = read(format, text.encode())
        new_data = None if text == old_text else judges.data(format, text)
        if new_data is None or not judges.differ(old_data, new_data):
            continue
        seen += 1
        parsed += isinstance(after, Document)
        if fault := judges.miss(before, text, old_data, new_data):
            missed += 1
            difference = list(difflib.unified_diff(old_text.split("\n"), text.split("\n"), n=0))[3:]
            print(f"{path}: {fault}: {difference}", file=sys.stderr)
    return seen, parsed, missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=400, help="of each format")
    parser.add_argument("--changes", type=int, default=5000, help="of each format")
    parser.add_argument("--only", type=Format, action="append")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(
        "| Format | Files | Sources | By bytes | MB/s | Formatted | Data changed | Cosmetic | Seeded | Read | Missed |"
    )
    print("|---" * 11 + "|")
    is_met = True
    for format, files in sorted(sample(options.directories, options.files, options.seed).items()):
        if options.only and format not in options.only:
            continue
        started = time.process_time()
        results = {path: read(format, content) for path, content in files.items()}
        documents = {path: each for path, each in results.items() if isinstance(each, Document)}
        for document in documents.values():
            document.fingerprint(document.roots)
        speed = sum(map(len, files.values())) / (time.process_time() - started) / 1e6
        unread = {path: each for path, each in results.items() if path not in documents}
        for path, each in unread.items():
            print(f"{path} {each.phrase}", file=sys.stderr)
        causes = ", ".join(f"{n} {cause}" for cause, n in Counter(each.cause for each in unread.values()).items())
        sources = sum(any(path.is_relative_to(each) for path in files) for each in options.directories)
        changed, spoiled, cosmetic = formatted(format, documents)
        seen, parsed, missed = mutated(format, documents, options.changes, options.seed)
        row = [format, len(files), sources, causes or 0, f"{speed:.1f}", changed, spoiled, cosmetic]
        row += [seen, parsed, missed]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
        is_met = is_met and not missed and changed > 0 and cosmetic >= 0.99 * (changed - spoiled)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
