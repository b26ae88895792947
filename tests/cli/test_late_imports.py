"""The imports that libraries are made to put off."""

import sys

from tests.sandbox import REAL_START

PROGRAM = """
import sys
from importlib import import_module
from haft.system import late_imports

late_imports.install()
for importer in late_imports.PUT_OFF:
    import_module(importer)
print(*sorted({"base64", "importlib.resources", "msgspec.inspect", "pathlib", "signal"} & sys.modules.keys()))

import msgspec, rtoml, subprocess, tree_sitter_python, yaml
print(msgspec.json.schema(int), yaml.safe_load("!!binary aGk="), rtoml.load("a = 1"))
print(bool(tree_sitter_python.HIGHLIGHTS_QUERY), subprocess.CalledProcessError(-9, "x"))
"""


def test_what_is_put_off_is_not_loaded_until_it_is_used(sandbox):
    loaded, values, more = sandbox.top.run(sys.executable, "-c", PROGRAM, env=REAL_START).stdout.splitlines()
    assert loaded == ""
    assert values == "{'type': 'integer'} b'hi' {'a': 1}"
    assert more.startswith("True")
    assert "SIGKILL" in more
