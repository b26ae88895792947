"""Repositories that are very large in one way each. `size` is how large."""

import random
import time

from haft.drift import lines
from haft.git.content import version_of
from haft.records.baseline_file import write_baselines
from haft.records.model import BaselineAction, Entry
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


def _commit(ref, when):
    return f"commit {ref}\ncommitter Tester <tester@example.com> {when} +0000\ndata 7\nChange\n"


def _file(path, text):
    return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def _import(repo, stream):
    repo.git("fast-import", "--quiet", input="".join(stream))


def directory(sandbox, name, size):
    """One directory binding over that many files, of which one in a hundred has drifted."""
    paths = [f"src/area{n // 1000}/part{n // 20}/module{n}.py" for n in range(size)]
    repo = recorded(sandbox.repo(name, {path: source(n) for n, path in enumerate(paths)} | decisions([["src/"]])))
    repo.write_all(dict.fromkeys(paths[::100], source(-1)))
    repo.commit()
    return repo


def moved(sandbox, name, size):
    """That many bound files have moved, and one in ten of them was edited on the way."""
    paths = [f"part{n // 20}/module{n}.py" for n in range(size)]
    files = {f"old/{path}": source(n) for n, path in enumerate(paths)} | {"src/main.py": source(-1)}
    repo = recorded(sandbox.repo(name, files | decisions([["src/main.py", "old/"]])))
    repo.git("mv", "old", "new")
    repo.write_all({f"new/{paths[n]}": source(n, 6) for n in range(0, size, 10)})
    repo.commit()
    return repo


def branches(sandbox, name, size):
    """That many branches on the remote, each with a decision of its own. Every tenth starts from a newer commit."""
    repo = recorded(sandbox.repo(name, {"src/main.py": source(0)} | decisions([["src/main.py"]])))
    stream = [f"reset refs/heads/main\nfrom {repo.head()}\n"]
    for number in range(size):
        if number % 10 == 0:
            stream.append(_commit("refs/heads/main", int(time.time())) + _file("notes.txt", str(number)))
        stream.append(_commit(f"refs/remotes/origin/topic{number}", int(time.time())) + "from refs/heads/main\n")
        stream.append(_file(f".haft/decisions/topic{number}.md", record(f"topic{number}", "src/main.py")))
    _import(repo, stream)
    repo.git("reset", "-q", "--hard")
    repo.git("remote", "add", "origin", repo.path)
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("pack-refs", "--all")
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
        stream.append(_commit("refs/heads/main", _START + 600 * number))
        stream += [_file(path, text) for path, text in files.items()]
    _import(repo, stream)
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
        ((file_id, text),) = write_baselines(entries, BaselineAction.REVIEW, **options)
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


SIZES = {directory: 50_000, crowd: 1000, history: 50_000, reviews: 5000, ignored: 200_000, moved: 5000, branches: 2000}
