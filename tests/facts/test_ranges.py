"""Whether a range allows a version that is older than a minimum."""

import json
import random
import shutil
import subprocess
from itertools import product
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from haft.facts.manifests.model import Ecosystem
from haft.facts.manifests.ranges import allows_older

# Against a minimum of 2.1: the ranges that allow nothing older, those that do, and those that do not tell.
CASES = {
    "python": (">=2.1; ==2.1.*; ~=2.1.0; ^2.1; 2.10; >=2,!=2.0.*; ==1!1; ^2.1 || ^3", "; *; >2.0; >=2.1rc1; <3", "new"),
    "npm": ("^2.1; >2.0; 2.1.x; 2.1 - 3; >= 2.1.0 <3; v3", "; *; ^2; >2.0.9; ^1 || ^3; 2.1.0-rc.1", "latest; a/b"),
    "cargo": ("2.1; =2.10.0; >2.0; >=2.1, <3; 2.1.*", "2; *; <3; ~2.0.5; 2.1.0-alpha", "x1"),
    "go": ("v2.1.0+incompatible; v2.1.1-0.20240101000000-abcdef123456", "v2.1.0-20240101000000-abcdef123456", "main"),
    "maven": (
        "2.1-jre; 2.1.Final; [2.1,); 2.1.+; 2.1!!; ]2.1, 3[",
        "2.1-SNAPSHOT; 2.1.M1; (,1],[3,); 2.+; +",
        "LATEST",
    ),
    "nuget": ("2.1.0.0; [2.1]; 2.1.*; (2.1,)", "2.*; *; (,3); 2.1.0-preview.1", "[2.1"),
    "ruby": ("~> 2.1; >= 1, >= 2.1, != 2.2; 2.1.0", "; > 2.0; ~> 2.0; 2.1.0.rc1; < 3", "main"),
    "composer": ("^2.1|^3; 2.1.*@dev; v2.1.0-p1; >=2.1 <3", "*; ^1 || ^2.1; >2.0; 2.1-beta; 2.x-dev", "dev-main"),
}


@pytest.mark.parametrize("ecosystem", CASES)
def test_each_ecosystem_has_its_own_ranges(ecosystem):
    for ranges, expected in zip(CASES[ecosystem], (False, True, None), strict=True):
        found = {each: allows_older(Ecosystem(ecosystem), each, "2.1") for each in ranges.split("; ")}
        assert found == dict.fromkeys(found, expected)


def version(chance, parts):
    return ".".join(str(chance.randrange(3)) for _ in range(parts))


def test_packaging_agrees():
    chance = random.Random(1)
    grid = [Version(".".join(each)) for each in product("0123", "0123", "0123", "01")]
    for _ in range(400):
        forms = [">={}", ">{}", "=={}", "=={}.*", "!={}", "!={}.*", "<{}", "<={}", "~={}.0"]
        written = ",".join(form.format(version(chance, chance.randint(1, 2))) for form in chance.sample(forms, 2))
        minimum = version(chance, 3)
        expected = any(each < Version(minimum) for each in SpecifierSet(written).filter(grid))
        assert allows_older(Ecosystem.PYTHON, written, minimum) == expected, (written, minimum)


@pytest.mark.needs("node", "npm")
def test_the_semver_of_npm_agrees():
    chance = random.Random(1)

    def alternative():
        low = version(chance, chance.randint(1, 3))
        forms = ["{}", "^{}", "~{}", ">={}", ">{}", "> {} <9", "{} - 9", "=v{}", "<=9 >={}", "~>{}"]
        ending = chance.choice(["", "", "-rc.1", "+7"] if low.count(".") == 2 else ["", ".x"])
        return chance.choice(forms).format(low + ending)

    cases = [(" || ".join(alternative() for _ in range(chance.randint(1, 2))), version(chance, 3)) for _ in range(1000)]
    cases = [case for case in cases if case[1] != "0.0.0"]
    npm = Path(shutil.which("npm")).resolve()
    script = """const semver = require("module").createRequire(process.argv[1])("semver");
        const cases = JSON.parse(fs.readFileSync(0));
        console.log(JSON.stringify(cases.map(([range, least]) => semver.lt(semver.minVersion(range), least))))"""
    run = subprocess.run(["node", "-e", script, npm], input=json.dumps(cases).encode(), capture_output=True, check=True)
    verdicts = zip(cases, json.loads(run.stdout), strict=True)
    assert [case for case, expected in verdicts if allows_older(Ecosystem.NPM, *case) != expected] == []
