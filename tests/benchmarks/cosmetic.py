"""Measures both ways in which the proof of a cosmetic change can be wrong, on directories of real code.

    python -m tests.benchmarks.cosmetic DIRECTORY...

It uses the formatters and the judges that are on PATH, and changes nothing in the directories. It exits with 1 if a
change of meaning is called cosmetic, if fewer than 99% of the formatted files are, or if too many lose their symbols.
"""

import argparse
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from haft.syntax.languages import language_of
from haft.syntax.model import Outline
from haft.syntax.outline import outline, parse
from tests.benchmarks.cosmetic_judges import has_judge, judge, python_meaning
from tests.benchmarks.cosmetic_mutants import Edit, Mutator, trials

_PRETTIER = (
    "prettier --write --no-config --no-editorconfig --log-level silent --print-width 60 --single-quote --no-semi"
)
_CLANG = (
    "clang-format -i '--style={BasedOnStyle: LLVM, ColumnLimit: 70, SortIncludes: false,"
    " SortUsingDeclarations: false%s}'"
)
FORMATTERS = {
    "python": "ruff format --isolated --no-cache --quiet --line-length 70",
    **dict.fromkeys(("javascript", "typescript", "tsx"), _PRETTIER),
    # Nearly all Go is formatted already, and gofmt has no options, so `_untidy` gives it something to do.
    "go": "gofmt -w",
    "rust": "rustfmt --edition 2021 --config max_width=80,reorder_imports=false,reorder_modules=false",
    **dict.fromkeys(("c", "cpp", "header"), _CLANG % ""),
    # Here it would cut a long string into a sum of strings, which is other code.
    **dict.fromkeys(("java", "csharp"), _CLANG % ", BreakStringLiterals: false"),
}
_MUTATED_UP_TO = 10_000
_JUDGED_UP_TO = 6_000


class File(NamedTuple):
    path: Path
    source: bytes
    outline: Outline
    unread: int
    """How many bytes do not parse, and are compared as text."""


def sample(directories: list[Path], size: int, only: list[str] | None, seed: int) -> dict[str, dict[bytes, Path]]:
    """Up to `size` different files of each language."""
    paths = defaultdict(list)
    for directory in directories:
        for path in sorted(directory.rglob("*")):
            if any(part.startswith(".") for part in path.relative_to(directory).parts):
                continue
            if (language := language_of(path.name)) and (not only or language in only) and path.is_file():
                paths[language].append(path)
    samples: dict[str, dict[bytes, Path]] = defaultdict(dict)
    for language, found in sorted(paths.items()):
        random.Random(seed).shuffle(found)
        for path in found:
            if len(samples[language]) < size and (source := path.read_bytes().replace(b"\r\n", b"\n")).strip():
                samples[language].setdefault(source, path)
    return samples


def _file(language: str, path: Path, source: bytes) -> File | None:
    if not (found := outline(language, source)):
        return None
    return File(path, source, found, sum(each.end - each.start for each in parse(language, source).unread))


def read(samples: dict[str, dict[bytes, Path]]) -> tuple[dict[str, list[File]], bool]:
    """The files that have symbols, and whether few enough have none."""
    print(
        "| Language | Files | Hold a parse error | Bytes compared as text | Lose all symbols |\n|---|---|---|---|---|"
    )
    files, notes = {}, []
    sampled, lost = Counter(), Counter()
    for language, sources in samples.items():
        files[language] = [file for source, path in sources.items() if (file := _file(language, path, source))]
        failed = set(sources.values()) - {file.path for file in files[language]}
        notes += [f"no symbols: {path}" for path in sorted(failed)]
        unread = [file.unread for file in files[language]]
        share = sum(unread) / sum(map(len, sources))
        print(f"| {language} | {len(sources)} | {sum(map(bool, unread))} | {share:.1%} | {len(failed)} |", flush=True)
        allowed = 0.05 if language in ("c", "cpp", "header") else 0.005
        sampled[allowed] += len(sources)
        lost[allowed] += len(failed)
    print(*notes, sep="\n")
    return files, all(lost[allowed] < allowed * count for allowed, count in sampled.items())


def put_to_judges(files: dict[str, list[File]], total: int, seed: int) -> bool:
    """Changes the layout blindly, until the languages' own parsers have called `total` results a change."""
    print("\n| Language | Mutations | A change, or refused | Called cosmetic | No change | Called cosmetic |")
    print("|---|---|---|---|---|---|")
    small = {language: [file for file in files[language] if len(file.source) <= _JUDGED_UP_TO] for language in files}
    languages = [language for language in files if small[language] and has_judge(language)]
    notes = []
    # A language with few files may run out of them, and leaves the rest of its share to those after it.
    languages.sort(key=lambda language: len(small[language]))
    for done, language in enumerate(languages):
        chance, counts = random.Random(f"{seed} {language}"), Counter()
        share = -(-total // (len(languages) - done))
        with judge(language) as meanings:
            for file in chance.sample(small[language], len(small[language])):
                for trial in trials(language, file.source, meanings, chance, 80):
                    is_cosmetic = bool(trial.after) and trial.after.fingerprint == file.outline.fingerprint
                    counts[trial.is_change, is_cosmetic] += 1
                    if trial.is_change and is_cosmetic:
                        line = file.source.count(b"\n", 0, trial.edit.start) + 1
                        notes.append(f"missed: {file.path}:{line}: {trial.kind}: {trial.edit.text[:60]!r}")
                if counts[True, False] >= share:
                    break
        changes, others = (counts[is_change, True] + counts[is_change, False] for is_change in (True, False))
        total -= changes
        row = (language, counts.total(), changes, counts[True, True], others, counts[False, True])
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print(*notes, sep="\n")
    return not notes


def _enclosing(file: File, edit: Edit) -> list[str]:
    """The symbols that hold the whole edit. One that shares its first or last line with other code is left out."""
    first, last = (file.source.count(b"\n", 0, at) + 1 for at in (edit.start, edit.end))
    symbols = file.outline.symbols
    held = {name: span for name in symbols for span in symbols[name].spans if span[0] <= first and last <= span[1]}
    edges = Counter(line for span in held.values() for line in set(span))
    return [name for name, span in held.items() if all(edges[line] == 1 for line in {first, last} & set(span))]


def mutate(files: dict[str, list[File]], total: int, seed: int) -> bool:
    print(
        "\n| Language | Changes of meaning | Called cosmetic | In a symbol | Symbol unchanged |\n|---|---|---|---|---|"
    )
    kinds: Counter[str] = Counter()
    notes = []
    for language, found in files.items():
        chance, share = random.Random(f"{seed} {language}"), -(-total // len(files))
        small = [file for file in found if len(file.source) <= _MUTATED_UP_TO and not file.unread]
        made = missed = inside = unnoticed = 0
        seen = set()
        for _ in range(share if small else 0):
            if made == share:
                break
            file = chance.choice(small)
            mutator = Mutator(language, file.source, chance)
            meaning = python_meaning(file.source) if language == "python" else None
            for _ in range(12):
                if made == share or not (mutant := mutator.mutant()) or (file.path, mutant[1]) in seen:
                    continue
                kind, edit = mutant
                seen.add((file.path, edit))
                changed = edit.apply(file.source)
                if not (after := outline(language, changed)):
                    continue
                if language == "python" and kind != "add a directive" and python_meaning(changed) in (None, meaning):
                    continue
                made += 1
                kinds[kind] += 1
                names = _enclosing(file, edit)
                same = [name for name in names if _same(name, file.outline, after)]
                inside += bool(names)
                missed += after.fingerprint == file.outline.fingerprint
                unnoticed += bool(same)
                if same or after.fingerprint == file.outline.fingerprint:
                    line = file.source.count(b"\n", 0, edit.start) + 1
                    notes.append(f"missed: {file.path}:{line}: {kind}: {edit.text[:60]!r} {same}")
        print(f"| {language} | {made} | {missed} | {inside} | {unnoticed} |", flush=True)
    print(f"\n{kinds.total()} in all: " + ", ".join(f"{kind} {n}" for kind, n in kinds.most_common()), *notes, sep="\n")
    return not notes


def _same(name: str, before: Outline, after: Outline) -> bool:
    return name in after.symbols and after.symbols[name].fingerprint == before.symbols[name].fingerprint


def _untidy(source: bytes) -> bytes:
    """Go with spaces for its tabs. Whatever that does to a raw string is in the file before gofmt sees it."""
    return source.replace(b"\t", b"  ").replace(b" := ", b":=")


def _format(language: str, paths: list[Path]) -> None:
    command = shlex.split(FORMATTERS[language])
    if language != "rust":
        subprocess.run([*command, *paths], capture_output=True, check=False)
        return
    for path in paths:  # Given a path, rustfmt would look for the modules that the file declares.
        done = subprocess.run(command, input=path.read_bytes(), capture_output=True, check=False)
        if done.returncode == 0:
            path.write_bytes(done.stdout)


def reformat(files: dict[str, list[File]], keep: Path | None) -> bool:
    print(
        "\n| Language | Formatter | Files changed | Cosmetic | A symbol changed all the same |\n|---|---|---|---|---|"
    )
    notes, total, good = [], 0, 0
    for language, sampled in files.items():
        # What is compared as text changes with any formatter.
        found = [file for file in sampled if not file.unread]
        tool = FORMATTERS.get(language, "").partition(" ")[0]
        if not found or not shutil.which(tool):
            print(f"| {language} | {tool or 'none'}: not run | | | |")
            continue
        with tempfile.TemporaryDirectory() as directory:
            paths = [Path(directory, f"{index}{file.path.suffix}") for index, file in enumerate(found)]
            sources = [_untidy(file.source) if language == "go" else file.source for file in found]
            for path, source in zip(paths, sources, strict=True):
                path.write_bytes(source)
            _format(language, paths)
            results = [path.read_bytes() for path in paths]
        changed = cosmetic = shifted = 0
        for index, (file, source, result) in enumerate(zip(found, sources, results, strict=True)):
            before = file.outline if source is file.source else outline(language, source)
            if source == result or not before:
                continue
            changed += 1
            after = outline(language, result)
            if after and after.fingerprint == before.fingerprint:
                cosmetic += 1
                if not (moved := [name for name in before.symbols if not _same(name, before, after)]):
                    continue
                shifted += 1
                notes.append(f"symbol changed: {file.path}: {moved[-1]}")
            else:
                notes.append(f"{'material' if after else 'no longer parses'}: {file.path}")
            if keep:
                (keep / f"{language}-{index}.before").write_bytes(source)
                (keep / f"{language}-{index}.after").write_bytes(result)
        total, good = total + changed, good + cosmetic
        print(
            f"| {language} | {tool} | {changed} | {cosmetic} ({cosmetic / (changed or 1):.1%}) | {shifted} |",
            flush=True,
        )
    print(f"\n{good} of {total} cosmetic ({good / (total or 1):.2%})", *notes, sep="\n")
    return total > 0 and good >= 0.99 * total


def speed() -> None:
    source = "".join(f"def function_{n}(value, other):\n    return value * {n} + len(other)\n\n\n" for n in range(146))
    times = []
    for _ in range(200):
        start = time.perf_counter()
        outline("python", source.encode())
        times.append(time.perf_counter() - start)
    times.sort()
    print(f"\nOutline of {len(source)} bytes of Python: median {times[100] * 1e3:.1f} ms, best {times[0] * 1e3:.1f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path, metavar="DIRECTORY")
    parser.add_argument("--files", type=int, default=200, help="how many to sample for each language")
    parser.add_argument("--mutants", type=int, default=10_000, help="how many changes of meaning to make")
    parser.add_argument("--judged", type=int, default=10_000, help="how many changes of layout the judges must find")
    parser.add_argument("--language", action="append", help="only this one; may be repeated")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-format", action="store_true", help="run no formatter")
    parser.add_argument("--keep", type=Path, help="a directory for the formatted files that were not cosmetic")
    options = parser.parse_args()
    files, readable = read(sample(options.directories, options.files, options.language, options.seed))
    if not files:
        parser.error("found no source files")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    sound = not options.mutants or mutate(files, options.mutants, options.seed)
    judged = not options.judged or put_to_judges(files, options.judged, options.seed)
    quiet = options.no_format or reformat(files, options.keep)
    speed()
    return 0 if readable and sound and judged and quiet else 1


if __name__ == "__main__":
    sys.exit(main())
