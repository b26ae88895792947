"""One module for each command or family. Only the one that is called gets imported."""

MODULES = {
    "status": "status",
    "check": "check",
    "scan": "check",
    "list": "listing",
    "show": "show",
    "why": "why",
    "diff": "diff",
    "init": "setup",
    "decide": "decide",
    "bind": "bind",
    "unbind": "bind",
    "baseline": "baseline",
    "measure": "measure",
    "accept": "accept",
    "hooks": "setup",
    "daemon": "daemon",
    "demo": "demo",
}
"""In the order in which the help lists them."""

ALIASES = {"health": "status", "verify": "scan"}
