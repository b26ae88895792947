"""The build host. `python -m tests.benchmarks.host speed N [CLONE ...]`, or `... soak MINUTES`.

`speed` registers N repositories by `file://` URL: the clones given, and for the rest small ones of 20 decisions.
`soak` has a daemon scan 40 of them every few seconds, among pushes, outages and remotes that fail or hang.
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.benchmarks import fixture
from tests.benchmarks.install import build_wheel, install
from tests.receivers import Silence, Webhook
from tests.sandbox import Repo, Sandbox

ROUNDS = 5


def remotes(sandbox, number):
    first = fixture.build(sandbox, "first", 20).clone("first.git", "--bare", "--template=")
    return [Repo(sandbox, shutil.copytree(first.path, sandbox.directory / f"remotes/{n}.git")) for n in range(number)]


def register(sandbox, urls, top="", each=""):
    tables = "".join(f'[[repo]]\nsource = "{url}"\n{each}' for url in urls)
    sandbox.top.write("home/.config/haft/config.toml", top + tables)


def gauge(pid, name):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name))


def tree_memory(pid):
    """Megabytes of a process and all below it, with what they share counted once."""
    total, pending = 0, [pid]
    for each in pending:
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{each}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
            pending += [
                child for file in Path(f"/proc/{each}/task").glob("*/children") for child in file.read_text().split()
            ]
    return total // 1024


def timed(sandbox, *words, watch=False):
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(words, env=sandbox.env, stdout=subprocess.DEVNULL) as process:
        while watch and process.poll() is None:
            peak = max(peak, tree_memory(process.pid))
            time.sleep(0.05)
    assert process.returncode in {0, 1}
    return peak if watch else time.perf_counter() - start


def speed(sandbox, number, clones):
    urls = [Path(clone).resolve().as_uri() for clone in clones]
    urls += [remote.path.as_uri() for remote in remotes(sandbox, number - len(urls))]
    register(sandbox, urls)
    scan = (sandbox.scripts / "haft", "repos", "scan")
    start = time.perf_counter()
    first_peak = timed(sandbox, *scan, watch=True)
    first = time.perf_counter() - start
    assert not [row for row in sandbox.top.json("repos", "list")["repos"] if row["failure"]]
    for n, url in enumerate(urls):
        sandbox.top.git("clone", "-q", "--mirror", "--template=", url, f"plain/{n}.git")
    loop = ("sh", "-c", f'for each in {sandbox.directory}/plain/*; do git -C "$each" fetch -q; done')
    rounds = [(timed(sandbox, *scan), timed(sandbox, *loop)) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    peak = timed(sandbox, *scan, watch=True)
    register(sandbox, urls, each='every = "1m"\n')
    pid = sandbox.use_daemon()
    time.sleep(65)
    figures = f"{first:.0f} s, {first_peak} MB | {ours:.2f} s, {peak} MB | {ours / theirs:.2f}"
    print(f"| {number:,} | {figures} | {gauge(pid, 'VmHWM') // 1024} MB |")


def soak(sandbox, minutes):
    chance, good = random.Random(0), remotes(sandbox, 40)
    work = good[0].clone("work")
    with closing(Webhook()) as webhook, closing(Silence()) as silence:
        dead = [f"{place}/{n}.git" for place in (silence.url, (sandbox.directory / "gone").as_uri()) for n in range(5)]
        register(
            sandbox,
            [*(each.path.as_uri() for each in good), *dead],
            f'timeout = "10s"\nnotify = "{webhook.url}"\n',
            'every = "5s"\n',
        )
        pid, pushes = sandbox.use_daemon(), 0
        print("| Minute | MB | Threads | Open files | Pushes | Notices |")
        for minute in range(1, minutes + 1):
            samples, end = [], time.monotonic() + 60
            while time.monotonic() < end:
                pushes += 1
                work.write(fixture.source_path(chance.randrange(20)), f"LIMIT = {pushes}\n")
                work.commit()
                work.git("push", "-q", chance.choice(good).path, "main")
                webhook.is_down = chance.random() < 0.2
                time.sleep(2)
                samples.append(
                    (gauge(pid, "VmRSS") / 1024, gauge(pid, "Threads"), len(list(Path(f"/proc/{pid}/fd").iterdir())))
                )
            medians = " | ".join(f"{statistics.median(each):.1f}" for each in zip(*samples, strict=True))
            print(f"| {minute} | {medians} | {pushes} | {len(webhook.received)} |", flush=True)


def main(kind, number, *clones):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        directory = Path(scratch)
        sandbox = Sandbox(directory, install(directory / "venv", f"{build_wheel(directory)}[notify]"))
        try:
            speed(sandbox, int(number), clones) if kind == "speed" else soak(sandbox, int(number))
        finally:
            sandbox.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
