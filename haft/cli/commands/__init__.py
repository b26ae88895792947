"""One module for each command or family. Only the one that is called gets imported."""

SECTIONS = {
    "Look": {
        "status": "status",
        "check": "check",
        "scan": "check",
        "list": "listing",
        "show": "show",
        "why": "why",
        "diff": "diff",
        "recall": "recall",
        "board": "board",
        "report": "report",
    },
    "Trust": {
        "score": "score",
        "decay": "decay",
        "stale": "listing",
        "blindspots": "listing",
        "coverage": "coverage",
    },
    "Record": {
        "decide": "decide",
        "bind": "bind",
        "unbind": "bind",
        "rule": "rule",
        "adopt": "adopt",
        "baseline": "baseline",
        "accept": "accept",
        "review": "review",
        "claim": "annotate",
        "measure": "evidence",
        "evidence": "evidence",
        "link": "annotate",
        "tag": "annotate",
    },
    "Settle": {"waive": "waive", "renew": "waive", "supersede": "retire", "deprecate": "retire"},
    "Reason": {
        "frame": "cycle",
        "explore": "cycle",
        "compare": "cycle",
        "note": "cycle",
        "reopen": "cycle",
        "hypothesis": "hypothesis",
        "audit": "audit",
        "gate": "gate",
        "emit": "gate",
        "envelope": "gate",
    },
    "Share and set up": {
        "sync": "sync",
        "init": "setup",
        "hooks": "hooks",
        "daemon": "daemon",
        "repos": "repos",
        "mcp": "agents",
        "completion": "completion",
        "doctor": "doctor",
        "demo": "demo",
    },
}
"""The module of each command, as the help lists them."""

MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
MODULES |= {"merge-driver": "merge_driver", "agent-hook": "agents", "board-rows": "board"}
ALIASES = {"health": "status", "verify": "scan"}
