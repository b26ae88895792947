"""Repositories that are very large in one way each. `size` is how large."""

import random
import subprocess

from haft.drift import lines
from haft.git.content import version_of
from haft.records.baseline_file import write_baselines
from haft.records.model import Action, Entry
from tests.sandbox import evidence, record

_START = 1_600_000_000


def source(number, functions=5):
    return "".join(f"def step_{n}(value):\n    return value * {number} + {n}\n\n\n" for n in range(functions))


def decisions(bindings):
    files = {f".haft/decisions/d{n}.md": record(f"d{n}", *own) for n, own in enumerate(bindings)}
    return files | {f".haft/evidence/e{n}.md": evidence(f"d{n}") for n in range(len(bindings))}


def recorded(repo):
    repo.haft("baseline", "--all")
    repo.commit("Record the baselines")
    return repo


def directory(sandbox, name, size):
    """One directory binding over that many files, of which one in a hundred has drifted."""
    paths = [f"src/area{n // 1000}/part{n // 20}/module{n}.py" for n in range(size)]
    repo = recorded(sandbox.repo(name, {path: source(n) for n, path in enumerate(paths)} | decisions([["src/"]])))
    repo.write_all(dict.fromkeys(paths[::100], source(-1)))
    repo.commit()
    return repo


def crowd(sandbox, name, size):
    """That many decisions on one file, which has drifted."""
    repo = recorded(sandbox.repo(name, {"src/hot.py": source(0, 150)} | decisions([["src/hot.py"]] * size)))
    repo.edit("src/hot.py", "+ 7\n", "- 7\n")
    repo.commit()
    return repo


def history(sandbox, name, size):
    """That many commits to 500 files. 50 decisions came in along the way, and have no recorded baseline."""
    repo, chance = sandbox.repo(name), random.Random(size)
    paths = [f"src/part{n // 10}/module{n}.py" for n in range(500)]
    records = decisions([[path] for path in paths[::10]])
    stream = []
    for number in range(size):
        files = {path: source(number) for path in (chance.sample(paths, 2) if number else paths)}
        if number % (size // 50) == 0:
            nth = number // (size // 50)
            files |= {path: records[path] for path in (f".haft/decisions/d{nth}.md", f".haft/evidence/e{nth}.md")}
        stream.append(f"commit refs/heads/main\ncommitter Tester <tester@example.com> {_START + 600 * number} +0000\n")
        stream.append("data 7\nChange\n")
        stream += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()]
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input="".join(stream).encode(), check=True)
    repo.git("reset", "-q", "--hard")
    return repo


def reviews(sandbox, name, size):
    """That many reviews of 20 files under five decisions. Half of them are of one file."""
    paths = [f"src/module{n}.py" for n in range(20)]
    repo, chance = sandbox.repo(name, decisions([["src/"]] * 5)), random.Random(size)
    last = {}
    for number in range(size):
        path = paths[number] if number < len(paths) else paths[0] if number % 2 else chance.choice(paths)
        content = (source(0, 50) + f"LIMIT = {number}\n").encode()
        version, hashed = version_of(len(content), [content]), lines.hash_lines(content)
        follows, old = last.get(path, ((), []))
        entry = Entry(path, version.blob, version.hash, follows, lines=lines.change(old, hashed))
        entries = {f"d{n}": [entry] for n in range(5)}
        options = {"baselined": not number, "author": "Tester", "now": _START + 600 * number, "reason": "Still true"}
        ((file_id, text),) = write_baselines(entries, Action.REVIEW, **options)
        repo.write_all({f".haft/baselines/{file_id}.toml": text, path: content})
        last[path] = (file_id,), hashed
    repo.commit()
    return repo


def ignored(sandbox, name, size):
    """An ignored `node_modules` of that many files, and 50 decisions, one of them on `**/*.js`."""
    paths = [f"src/part{n // 10}/module{n}.py" for n in range(500)]
    files = {path: source(n) for n, path in enumerate(paths)} | {".gitignore": "node_modules/\n", "app.js": "run();\n"}
    repo = recorded(sandbox.repo(name, files | decisions([*([path] for path in paths[:490:10]), ["**/*.js"]])))
    repo.write_all({f"node_modules/package{n // 50}/lib{n // 10}/file{n}.js": "" for n in range(size)})
    return repo


SIZES = {directory: 50_000, crowd: 1000, history: 50_000, reviews: 5000, ignored: 200_000}
