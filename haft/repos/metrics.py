"""The Prometheus text file."""

from collections.abc import Callable, Sequence

from haft.repos.settings import Repo
from haft.repos.store import Status

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})
_GAUGES: dict[str, tuple[str, Callable[[Status], dict[str, float | None]]]] = {
    "haft_findings": (
        "Findings of the last scan that succeeded.",
        lambda status: {',severity="error"': status.errors, ',severity="notice"': status.notices},
    ),
    "haft_decisions_broken": (
        "Decisions with a broken rule that is not waived, as of the last scan that succeeded.",
        lambda status: {"": status.broken},
    ),
    "haft_decisions_watched": (
        "Live decisions that are watched, as of the last scan that succeeded.",
        lambda status: {"": status.watched},
    ),
    "haft_decisions_unwatched": (
        "Live decisions that are not watched, as of the last scan that succeeded.",
        lambda status: {"": status.unwatched},
    ),
    "haft_last_success_timestamp_seconds": (
        "When the last scan that succeeded began, or 0.",
        lambda status: {"": status.last_success or 0},
    ),
    "haft_scan_duration_seconds": ("How long the last scan took.", lambda status: {"": status.duration}),
    "haft_scan_failed": ("Whether the last scan failed.", lambda status: {"": int(bool(status.failure))}),
    "haft_notice_undelivered": (
        "Whether a notice is still to be sent.",
        lambda status: {"": int(bool(status.undelivered))},
    ),
}


def text(repos: Sequence[tuple[Repo, Status]], fault: str) -> str:
    labels = [f'repo="{repo.name.translate(_ESCAPES)}",ref="{repo.ref.translate(_ESCAPES)}"' for repo, _ in repos]
    lines = [
        *_head("haft_config_broken", "Whether the configuration is broken."),
        f"haft_config_broken {int(bool(fault))}",
    ]
    for name, (meaning, values) in _GAUGES.items():
        lines += _head(name, meaning)
        for label, (_, status) in zip(labels, repos, strict=True):
            lines += [f"{name}{{{label}{more}}} {value}" for more, value in values(status).items() if value is not None]
    return "\n".join([*lines, ""])


def _head(name: str, meaning: str) -> list[str]:
    return [f"# HELP {name} {meaning}", f"# TYPE {name} gauge"]
