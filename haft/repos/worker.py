"""The process that examines a repository or delivers a notice. Its job comes on standard input, as it has secrets."""

import gc
import os
import sys

import msgspec

from haft import processes
from haft.errors import HaftError
from haft.git.content import MissingObject
from haft.repos.deliver import Announcement, Delivery, deliver
from haft.repos.examine import Examination, examine

type Job = Examination | Delivery | Announcement


def call(job: Job, env: dict[str, str], seconds: float) -> bytes:
    """Have a new process do a job. Raises HaftError with its last words if it fails."""
    command = [sys.executable, "-P", "-m", __name__]
    done = processes.run(command, env, seconds, msgspec.json.encode(job), may_finish=not isinstance(job, Examination))
    if done.status is None:
        raise HaftError(f"it took longer than {seconds:g} seconds", "")
    if done.status:
        raise HaftError(done.err.strip().rpartition("\n")[2] or f"its process ended with status {done.status}", "")
    return done.out


def main() -> None:
    gc.disable()
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=Job)
    try:
        if isinstance(job, Examination):
            sys.stdout.buffer.write(msgspec.json.encode(_as_unicode(msgspec.to_builtins(examine(job, os.environ)))))
        else:
            deliver(job)
    except HaftError as error:
        sys.exit(error.cause)
    except MissingObject as error:
        sys.exit(f"the repository lacks the object {error}")


def _as_unicode(value: object) -> object:
    """A file name that is not UTF-8 is only shown from here on, so its bytes are spelled out."""
    if isinstance(value, dict):
        return {_as_unicode(key): _as_unicode(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_unicode, value))
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


if __name__ == "__main__":
    main()
