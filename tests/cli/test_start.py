"""The short cuts that a command takes before it has been parsed."""

import shutil
import sys
import sysconfig
import venv

import pytest

from haft.cli.direct import run_directly
from haft.cli.head_start import HeadStart
from haft.git.survey import Survey
from haft.wire import Request
from tests.sandbox import PROJECT


@pytest.fixture
def installed(sandbox):
    """A virtual environment with haft in it, whose libraries only `site` can find. It says when `site` has run."""
    folder = sandbox.directory / "venv"
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "haft").symlink_to(PROJECT / "haft")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "noisy").mkdir()
    (folder / "noisy/sitecustomize.py").write_text("import sys; print('site', file=sys.stderr)")
    (folder / "bin/haft-cli").write_text(f"#!{folder}/bin/python\n")
    script = shutil.copy(PROJECT / "haft/bin/haft", folder / "bin")
    return ["env", f"PYTHONPATH={folder}/noisy", "sh", script]


def test_a_direct_run_finds_the_libraries_that_site_adds(drifted, installed):
    done = drifted.run(*installed, "check", status=1)
    assert (done.stdout, done.stderr) == (drifted.haft("check", status=1).stdout, "site\n")


def test_the_option_that_pipx_adds_is_kept(sandbox, drifted, installed):
    """With -E, Python ignores the PYTHONPATH that makes `site` noisy."""
    (sandbox.directory / "venv/bin/haft-cli").write_text(f"#!{sandbox.directory}/venv/bin/python -E\n")
    done = drifted.run(*installed, "check", status=1)
    assert (done.stdout, done.stderr) == (drifted.haft("check", status=1).stdout, "")


@pytest.mark.skipif(sys.platlibdir != "lib", reason="the short cut is not taken where there is a lib64")
def test_an_answer_from_the_daemon_does_without_site(drifted, daemon, installed):
    done = drifted.run(*installed, "check", status=1)
    assert (done.stdout, done.stderr) == (drifted.haft("check", status=1).stdout, "")


@pytest.fixture
def surveys(monkeypatch):
    started, start = [], Survey._start
    monkeypatch.setattr(Survey, "_start", lambda survey: started.append(survey) or start(survey))
    return started


def test_the_command_takes_over_the_survey_of_its_head_start(drifted, surveys):
    request = Request(["check"], str(drifted.path), drifted.sandbox.env)
    reply = run_directly(request, start_daemon=False, head_start=HeadStart.if_useful(request))
    assert (reply.status, len(surveys)) == (1, 1)


@pytest.mark.parametrize("line", ["", "accept --all", "check -C ..", "check --ref=HEAD", "check --help"])
def test_only_a_reader_of_this_work_tree_gets_a_head_start(line):
    assert HeadStart.if_useful(Request(line.split(), "/", {})) is None
