"""A change of line ends is drift only where git will not undo it."""

import pytest

from tests.sandbox import record

SCRIPT, CODE = "#!/bin/sh\necho hello\n", "def f():\n    return 1\n"


def crlf(text):
    return text.replace("\n", "\r\n")


def commit_as_it_is(repo, path):
    """As a forge's editor does, with no regard for the attributes."""
    blob = repo.git("hash-object", "-w", "--no-filters", path).strip()
    repo.git("update-index", "--cacheinfo", f"100644,{blob},{path}")
    return repo.run("git", "commit", "-qm", "Edit").stderr


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize(
    ("attribute", "binding", "old", "new"),
    [
        ("-text", "run.sh", "echo hello\n", "echo hello\r\n"),
        ("binary", "run.bat", "echo hello\r\n", "echo hello\n"),
        ("eol=lf", "run.sh", "echo hello\n", "echo hello\r\n"),
        ("!text", "run.sh", SCRIPT, crlf(SCRIPT)),
        ("-text", "a.py#f", CODE, crlf(f"# A comment\n{CODE}")),
    ],
)
def test_line_ends_that_reach_every_checkout_are_drift_until_accepted(repo, attribute, binding, old, new):
    path = binding.partition("#")[0]
    repo.write_all({".gitattributes": f"{path} {attribute}\n", path: old})
    repo.haft("hooks", "install")
    repo.decide("Run", binding)
    repo.commit()
    repo.write(path, new)
    assert bool(repo.drift()) == (attribute in {"-text", "binary"})
    assert "MODIFIED" in commit_as_it_is(repo, path)
    assert repo.drift() == repo.clone("shallow", "--depth=2").drift() == [("modified", path)]
    assert len(repo.errors("--since", "HEAD~")) == len(repo.clone("bare.git", "--bare").errors("--ref", "HEAD")) == 1
    assert "line ends have changed" in repo.haft("diff").stdout
    repo.haft("accept", "--all", "--reason", "Meant")
    assert repo.drift() == []


@pytest.mark.usefixtures("either_host")
def test_a_checkouts_conversion_is_no_drift(repo):
    files = {"bin/auto.sh": SCRIPT, "bin/plain.sh": SCRIPT, "bin/lf.sh": SCRIPT, "bin/win.bat": SCRIPT}
    repo.write_all(files | {".gitattributes": "auto.sh text=auto\nlf.sh eol=lf\n*.bat eol=crlf\n*.png binary\n"})
    repo.decide("Scripts", "bin/")
    repo.commit()
    clone = repo.clone("clone", "-c", "core.autocrlf=true")
    assert clone.drift() == []
    clone.write_all(dict.fromkeys(files, crlf(SCRIPT)))
    assert clone.drift() == []
    clone.commit()
    assert (clone.drift(), clone.json("scan")["summary"]["errors"]) == ([], 0)


@pytest.mark.usefixtures("either_host")
def test_the_verdict_follows_the_attributes_and_overrules_a_cosmetic_one(repo):
    repo.write_all({"a.py": CODE, ".haft/decisions/d.md": record("d", "a.py")})
    repo.commit()
    repo.write("a.py", crlf(f"# A comment\n{CODE}"))
    repo.commit()
    assert repo.drift() == []
    repo.write(".gitattributes", "* -text\n")
    assert repo.drift() == [("modified", "a.py")]
    (repo.path / ".gitattributes").unlink()
    assert repo.drift() == []
