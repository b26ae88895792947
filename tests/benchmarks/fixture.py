"""The standard fixture: N decisions, each with a measurement, a baseline file and ten files of 10 KB of its own."""

import random
import time

from haft.git.content import version_of
from haft.records import dates
from haft.records.baseline_file import write_baselines
from haft.records.compose import compose
from haft.records.model import BaselineAction, Entry
from haft.syntax.languages import version as syntax_version

FILES_EACH = 10
_FILE_SIZE = 10_000
REASON = "The alternatives were weighed, and this one was the simplest that met the constraints.\n" * 10


def source_path(decision, file=0):
    return f"src/area{decision // 100:03}/part{decision:05}/module{file}.py"


def build(sandbox, name, size):
    repo, now, chance = sandbox.repo(name), int(time.time()), random.Random(size)
    functions = [
        f"def step_{n}(value):\n    return value * {chance.getrandbits(40)} + {chance.getrandbits(40)}\n\n\n"
        for n in range(4000)
    ]
    times = {"created_at": dates.instant(now), "valid_until": dates.day(now + 180 * dates.DAY)}
    for number in range(size):
        decision, title = f"dec-20270102-choice-{number}-{chance.getrandbits(32):08x}", f"Choice number {number}"
        entries = []
        for file in range(FILES_EACH):
            content = "".join(chance.sample(functions, _FILE_SIZE // 70)).encode()
            repo.write(source_path(number, file), content)
            version = version_of(len(content), [content])
            # Parsing them all would take minutes. A changed file is compared with its old blob all the same.
            stand_in = f"{syntax_version('python')}:{version.hash[:32]}"
            entries.append(Entry(source_path(number, file), version.blob, version.hash, fingerprint=stand_in))
        header = {"id": decision, "kind": "DecisionRecord", "title": title, "status": "implemented", **times}
        header["affected_files"] = [entry.path for entry in entries]
        repo.write(f".haft/decisions/{decision}.md", compose(header, title, REASON))
        item = f"evid-20270102-{number:08x}"
        header = {"id": item, "kind": "EvidencePack", "title": title, "decision": decision, "verdict": "accepted"}
        header |= {"congruence_level": 3, "evidence_type": "measurement", **times}
        repo.write(f".haft/evidence/{item}.md", compose(header, title, "It works."))
        for file_id, content in write_baselines(
            {decision: entries}, BaselineAction.SNAPSHOT, baselined=True, author="Tester", now=now, reason=""
        ):
            repo.write(f".haft/baselines/{file_id}.toml", content)
    repo.commit("Start")
    repo.git("repack", "-adq", "--window=0")
    # Git rereads every file that is as new as its index, which would flatter each ratio against `git status`.
    time.sleep(1.1)
    repo.git("status")
    return repo
