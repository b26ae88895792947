"""Cases for rules about imports. A line that a rule has to find ends in a comment with that rule's mark."""

import re

from tests.rules.ruling import DECISION, decision


def marked(files, mark):
    """Each PATH:LINE whose comment has a mark, as in `import os  # !a !b`."""
    return sorted(
        f"{path}:{number}"
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(rf" !{mark}\b", line)
    )


def outcomes(ruling, files, rules):
    """Judges all the rules at once. For each mark, what its rule finds; what is unchecked starts with `?`."""
    ruling.change(files | {DECISION: decision(*(rule | {"id": mark} for mark, rule in rules.items()))})
    assert not ruling.workspace.catalog.troubled_paths
    found = {mark: [] for mark in rules}
    for finding in ruling.findings():
        place = f"{finding.path}:{finding.line}"
        found[finding.violated.rule].append(place if finding.kind == "broken" else f"?{finding.message}")
    return {mark: sorted(places) for mark, places in found.items()}


def assert_marks(ruling, files, **rules):
    """A rule may be given as the one target that it forbids."""
    rules = {mark: {"forbid_import": rule} if isinstance(rule, str) else rule for mark, rule in rules.items()}
    for mark, found in outcomes(ruling, files, rules).items():
        assert found == marked(files, mark), f"{mark}: {found} in place of {marked(files, mark)}"


def as_windows_saves(files):
    return {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}
