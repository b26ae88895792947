"""Turns this process into the daemon."""

import gc
import os
import time

from haft import processes
from haft.cli import main
from haft.daemon import control, imports
from haft.daemon.answering import Answerer
from haft.daemon.checkouts import Checkouts
from haft.daemon.schedule import Scheduled
from haft.daemon.server import Server
from haft.daemon.service import Manager, start_logging
from haft.daemon.shared import SharedSocket
from haft.errors import HaftError
from haft.system.memory import share_one_heap


def serve(
    env: dict[str, str],
    rescan_seconds: float,
    root: str | None,
    lock: int | None,
    *,
    on_demand: bool,
    share: tuple[str, str] | None = None,
) -> None:
    """`lock` is the daemon's lock, if the process that started this one has handed it down.

    `share` is the path of a socket for results, and the group that may read it.
    """
    manager = Manager(env)
    if lock is None:
        if (lock := control.claim(env)) is None:
            raise HaftError("a daemon is running already", "Stop it with `haft daemon stop`")
        control.sign(lock, os.getpid())
    start_logging(env)
    share_one_heap()
    imports.start()
    # Records hold no cycles, and a full collection would stall a reply while it visits them all.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    directory = control.prepare(env)
    os.chdir("/")
    checkouts = Checkouts(lambda: int(time.time()), rescan_seconds)
    if root:
        checkouts.preload(root, env)
    scheduled = Scheduled(checkouts.scheduler, env, checkouts.clock)
    answerer = Answerer(main.run, checkouts, on_demand=on_demand, is_managed=manager.is_there)
    server = Server(directory, lock, answerer, checkouts, manager, scheduled.is_in_use)
    shared = SharedSocket(*share, scheduled.fleet.registry) if share else None
    try:
        server.serve()
    finally:
        processes.stop_all()
        if shared:
            shared.close()
