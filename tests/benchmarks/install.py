"""Installs haft as a user gets it."""

import subprocess
import sys
import venv

from tests.sandbox import PROJECT


def build_wheel(directory):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(directory)]
    subprocess.run(command, cwd=PROJECT, check=True, capture_output=True)
    return next(directory.glob("*.whl"))


def install(directory, source):
    """Make a virtual environment with haft and nothing else. Returns its scripts directory."""
    venv.create(directory, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", str(directory / "bin/python"), "install", "--quiet"]
    done = subprocess.run(
        [*pip, "--constraint", str(PROJECT / "requirements.lock"), str(source)], check=False, capture_output=True
    )
    assert not done.returncode, done.stderr.decode()
    return directory / "bin"
