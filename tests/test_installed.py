"""haft as a user installs it, away from this checkout."""

import shutil
import sysconfig

import pytest

from haft import __version__
from tests.benchmarks.install import build_wheel, install
from tests.sandbox import PROJECT, eventually


@pytest.mark.parametrize(("source", "folder"), [("wheel", "venv"), ("git", "a path with spaces")])
def test_the_loop_runs_from_an_installation(sandbox, repo, source, folder):
    if source == "wheel":
        package = build_wheel(sandbox.directory)
    else:
        origin = sandbox.repo(
            "origin", {name: (PROJECT / name).read_bytes() for name in ("pyproject.toml", "README.md")}
        )
        for name in ("haft", "hooks", "systemd"):
            shutil.copytree(PROJECT / name, origin.path / name, ignore=shutil.ignore_patterns("__pycache__"))
        origin.commit()
        package = f"git+{origin.path.as_uri()}"
    # The wheel shows that the declared dependencies are enough, so the other installation can borrow them.
    borrows = source == "git"
    sandbox.scripts = install(sandbox.directory / folder, package, *["--no-deps"] * borrows, compiled=False)
    if borrows:
        (packages,) = sandbox.directory.glob(f"{folder}/lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    sandbox.env |= {"PATH": sandbox.env["PATH"].partition(":")[2], "HAFT_DAEMON": ""}
    assert list(sandbox.directory.glob(f"{folder}/lib/*/site-packages/haft/py.typed"))
    assert repo.run(str(sandbox.scripts / "haft-cli"), "--version").stdout == f"haft {__version__}\n"

    assert "haft: this commit broke 1 decision" in sandbox.top.haft("demo").stdout

    repo.haft("init")
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    eventually(lambda: sandbox.daemon_status()["running"])
    served = sandbox.daemon_status()["requests"]
    repo.write("src/cache.py", "2")
    assert "MODIFIED      src/cache.py" in repo.commit()
    assert sandbox.daemon_status()["requests"] == served + 1

    imports = repo.run(".git/hooks/post-commit", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "| haft.client\n" in imports
    assert "| site\n" not in imports
