"""Who is at the other end of a Unix socket."""

import os
import socket
import struct
import sys
lazy import grp

_SO_PEERGROUPS = 59


def peer_is_this_user(descriptor: int, *, or_in_group: int | None = None) -> bool:
    """Whether the other end of a connected Unix socket runs as this user, or else in some group."""

    with socket.fromfd(descriptor, socket.AF_UNIX, socket.SOCK_STREAM) as connection:
        if sys.platform == "linux":
            _, uid, *groups = struct.unpack("III", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if or_in_group is not None:
                groups += memoryview(connection.getsockopt(socket.SOL_SOCKET, _SO_PEERGROUPS, 1024)).cast("I")
        else:
            _, uid, known, *groups = struct.unpack("IIh16I", connection.getsockopt(0, socket.LOCAL_PEERCRED, 76))
            groups = groups[:known]
    return bool(uid == os.getuid()) or (or_in_group is not None and (or_in_group in groups or uid == 0))


def group_id(name: str) -> int | None:

    try:
        return int(name) if name.isdecimal() else grp.getgrnam(name).gr_gid
    except KeyError:
        return None
