"""Is the right decision recalled? `python -m tests.benchmarks.recall CLONE ...`.

All the clones are in one index. Each problem record that is linked with a decision, by either's header, gives one
query: its title and its text, less every id.
"""

import re
import sys
import tempfile
from pathlib import Path

from haft.records.model import RecordError
from haft.records.read import take_apart
from tests.sandbox import Repo, Sandbox

_ID = re.compile(r"\b(?:[a-z]+-\d{8}-[\w-]+|[A-Z]{3,5}-\d{3})\b")


def queries(repo):
    decisions = {each["id"] for each in repo.json("list")["decisions"]}
    links, problems = set(), {}
    for file in sorted(file for root in (".haft", ".quint", ".forgeplan") for file in (repo.path / root).rglob("*.md")):
        try:
            header, body = take_apart(file.read_bytes())
        except RecordError:
            continue
        name = header.text("id")
        links |= {pair for other in header.links() for pair in ((name, other), (other, name))}
        if file.parent.name == "problems":
            problems[name] = _ID.sub("", f"{header.text('title')} {body}")
    for name, text in problems.items():
        if wanted := {other for one, other in links if one == name} & decisions - problems.keys():
            yield text[:20_000], wanted


def main(clones):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        sandbox = Sandbox(scratch)
        sandbox.use_daemon()
        try:
            asked = {
                (repo := Repo(sandbox, Path(clone).resolve())).path.name: (repo, list(queries(repo)))
                for clone in clones
            }
            for name, (repo, own) in asked.items():
                results = ((repo.json("recall", text, "--limit", "5")["results"], wanted) for text, wanted in own)
                hits = sum(
                    any(each["id"] in wanted and each["project"] == name for each in found) for found, wanted in results
                )
                print(f"{hits} of {len(own)} in the top five: {name}")
        finally:
            sandbox.close()


if __name__ == "__main__":
    main(sys.argv[1:])
