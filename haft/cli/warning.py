"""Says on standard error that an answer rests on files which haft could not read."""

from haft.checks.records import RecordsCheck
from haft.engine.workspace import Workspace
from haft.findings.finding import Finding
from haft.findings.kinds import Severity
from haft.records import layout
from haft.wire import Reply
from haft.wording import and_more, inert


def added(reply: Reply, workspace: Workspace) -> Reply:
    """The daemon may repeat `reply`, so it is left as it is."""
    lines = _lines(workspace)
    if not lines:
        return reply
    text = "".join(f"haft: {inert(line)}\n" for line in lines)
    warned = Reply(reply.status, reply.out, reply.err + text.encode())
    warned.writes = reply.writes
    warned.memos = reply.memos
    return warned


def _lines(workspace: Workspace) -> list[str]:
    faults = list(workspace.check(RecordsCheck).findings())
    in_config = [fault for fault in faults if fault.path == layout.CONFIG]
    in_records = [fault for fault in faults if fault.path != layout.CONFIG and fault.severity is Severity.ERROR]
    lines = []
    if in_config:
        lines.append(f"{_first(in_config)} Defaults are used in place of what is not read.")
    if in_records:
        lines.append(f"{_first(in_records)} This answer may be incomplete: see `haft check`.")
    return lines


def _first(faults: list[Finding]) -> str:
    message = min(faults, key=Finding.order).message
    if len(faults) > 1:
        message += f" ({and_more(len(faults) - 1)})"
    return message if message.endswith(("?", ".")) else f"{message}."
