"""Installs haft as a user gets it."""

import subprocess
import sys
import venv

from tests.sandbox import PROJECT


def build_wheel(directory, source=PROJECT):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(directory)]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next(directory.glob("*.whl"))


def install(directory, *sources, pinned=True, compiled=True):
    """Make a virtual environment with these packages and nothing else. Returns its scripts directory."""
    venv.create(directory, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", str(directory / "bin/python"), "install", "--quiet"]
    pins = ["--constraint", str(PROJECT / "requirements.lock")] if pinned else []
    compiling = "--compile" if compiled else "--no-compile"
    done = subprocess.run([*pip, compiling, *pins, *map(str, sources)], check=False, capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return directory / "bin"
