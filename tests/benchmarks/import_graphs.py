"""The imports that haft finds, against an independent judge's: `python -m tests.benchmarks.import_graphs CHECKOUT`.

The judges are grimp, dependency-cruiser (`depcruise`, with `typescript` beside it), `go list`, javac and rustc. Those
that are not on the PATH are left out. go and cargo fetch the checkout's dependencies, cargo builds them, and both may
write a lock file into it. Name families of languages after the checkout to compare only those.
"""

import os
import shutil
import sys
from pathlib import Path

from haft.checks.rules import RulesCheck
from haft.engine.workspace import Workspace
from haft.facts.code.imports import ImportsOf
from haft.facts.resolve.languages import family_of, resolver_of
from haft.git.repository import Repository
from haft.syntax.languages import language_of
from tests.benchmarks.import_judges import JUDGES, Graph

_MOST_SHOWN = 25


def files_of(checkout, environment):
    workspace = Workspace(Repository(str(checkout), environment), watch=lambda _: None)
    workspace.refresh(0)
    return workspace.check(RulesCheck).trials().files


def haft_edges(files, family, graph: Graph):
    """In the judge's terms, for the files that it has read. Also what haft has doubts about."""
    edges, doubts = set(), []
    for path in sorted(graph.sources & files.tree.files.keys()):
        imports = files.ask(ImportsOf(language_of(path)), path)
        if imports and imports.unread_line:
            doubts.append(f"{path}:{imports.unread_line} is not understood")
        for imported in imports.found if imports else ():
            for reference in resolver_of(family).references(files, path, imported, imports):
                edges.update(graph.edges_of(path, imported, reference))
                if reference.doubt:
                    doubts.append(f"{path}:{imported.line} {reference.doubt}")
    return edges, doubts


def compare(checkout, files, family):
    paths = [path for path in files.tree.files if family_of(language_of(path)) == family]
    program, judge = JUDGES[family]
    if not paths or not shutil.which(program):
        return
    graph = judge(checkout, sorted(files.tree.files))
    edges, doubts = haft_edges(files, family, graph)
    only_haft, only_judge = edges - graph.edges, graph.edges - edges
    print(
        f"{family}: {len(graph.sources):,} of {len(paths):,} files, {len(edges & graph.edges):,} edges agree, "
        f"{len(only_haft)} only in haft, {len(only_judge)} only in the judge, {len(doubts)} doubts"
    )
    for label, listed in (("haft", sorted(only_haft)), ("judge", sorted(only_judge))):
        for source, target in listed[:_MOST_SHOWN]:
            print(f"  only {label}: {source} -> {target}")
    for doubt in doubts[:_MOST_SHOWN]:
        print(f"  doubt: {doubt}")


def main(checkout, *families):
    checkout = Path(checkout).resolve()
    files = files_of(checkout, dict(os.environ))
    for family in families or JUDGES:
        compare(checkout, files, family)


if __name__ == "__main__":
    main(*sys.argv[1:])
