"""ECL envelopes: their model, their verification, and the trace of what became of them."""

import hashlib
import os
import re
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from haft.errors import HaftError
from haft.records import dates
from haft.records.model import SIZE_LIMIT, RecordError
from haft.records.text import decode

TRACES = ".eidolons/.trace"

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_RELATIVE = r"(?!/)(?!.*\.\.)[^\0\n]+"
Uuid = Annotated[str, Meta(pattern=rf"^{_UUID}\Z")]
_Slug = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]*\Z")]
_Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
_Count = Annotated[int, Meta(ge=0)]
_Time = Annotated[datetime, Meta(tz=True)]
Performative = Literal[
    "REQUEST", "INFORM", "PROPOSE", "CRITIQUE", "DECIDE", "DELEGATE", "ACKNOWLEDGE", "ESCALATE", "RESUME", "REFUSE"
]


class _Closed(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Agent(_Closed):
    eidolon: _Slug
    version: Annotated[str, Meta(pattern=r"^(?:\d+\.\d+\.\d+|n/a)\Z")]

    def __str__(self) -> str:
        return f"{self.eidolon}@{self.version}"


class _Artifact(_Closed):
    kind: _Slug
    schema_version: Annotated[str, Meta(pattern=r"^\d+\.\d+(?:\.\d+)?\Z")]
    path: Annotated[str, Meta(pattern=rf"^{_RELATIVE}\Z", max_length=4096)]
    sha256: _Hash
    size_bytes: _Count


class _Context(_Closed):
    token_budget: _Count
    tokens_used: _Count
    input_handles: list[Annotated[str, Meta(pattern=rf"^{_RELATIVE}\Z")]]
    summary: Annotated[str, Meta(min_length=1)]


class _Constraints(_Closed):
    deadline_ts: _Time | None = None
    trust_level: Literal["low", "standard", "high"] = "standard"


class _Consult(msgspec.Struct):
    eidolon: str
    performative: Performative


class _Provenance(_Closed):
    methodology_version: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]*-\d+\.\d+\.\d+\Z")]
    tool_surface: Annotated[list[str], Meta(max_length=32)] = []
    lateral_consults: Annotated[list[_Consult], Meta(max_length=8)] = []


class _Ise(_Closed):
    assertion_grade: Literal["unverified", "self-attested", "validated", "human-reviewed"]
    provenance: _Provenance | None = None
    receiver_authorization: dict[Literal["auto_route", "auto_merge", "auto_deploy"], bool] = {}


class _Expected(_Closed):
    performative: Performative | None = None
    shape_hint: str = ""


class _Integrity(_Closed):
    method: Literal["sha256", "hmac-sha256"]
    value: _Hash


class _Trace(_Closed):
    ts: _Time
    host: str
    model: str
    tier: Literal["standard", "trance"]


class Envelope(_Closed):
    envelope_version: Annotated[str, Meta(pattern=r"^(?:1\.[012]|2\.0)(?:\.\d+)?\Z")]
    message_id: Uuid
    thread_id: Uuid
    parent_id: Uuid | None
    sender: Agent = msgspec.field(name="from")
    to: Agent
    performative: Performative
    objective: Annotated[str, Meta(min_length=1, max_length=240)]
    artifact: _Artifact
    integrity: _Integrity
    trace: _Trace
    edge_origin: Literal["roster", "composition", "implicit"] | None = None
    context_delta: _Context | None = None
    constraints: _Constraints | None = None
    ise: _Ise | None = None
    expected_response: _Expected | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    assumptions: list[str] = []


class Verified(NamedTuple):
    envelope: Envelope | None
    """None if it is too broken to read."""
    code: str = ""
    cause: str = ""
    """Both are "" if it is sound."""


def validate(fields: dict[str, Any]) -> Envelope:
    """Raises msgspec.ValidationError. Keys that start with `x_` are their sender's own."""
    return msgspec.convert(
        {key: value for key, value in fields.items() if not re.fullmatch(r"x_[a-z][a-z0-9_]*", key)}, Envelope
    )


def sidecar(file: str) -> str:
    """The envelope itself, given it or the file that it is about."""
    beside = [f"{os.path.splitext(file)[0]}.envelope.json", f"{file}.envelope.json"]
    options = [file] if file.endswith(".json") else beside
    if not (found := [each for each in options if os.path.isfile(each)]):
        raise HaftError(f"there is no envelope {options[0]}", "Name an .envelope.json file, or the file beside it")
    return found[0]


def verify(file: str) -> Verified:
    with open(file, "rb") as opened:
        content = opened.read(SIZE_LIMIT + 1)
    if len(content) > SIZE_LIMIT:
        return Verified(None, "SCHEMA_INVALID", "it is larger than 1 MiB")
    try:
        envelope = validate(msgspec.json.decode(decode(content), type=dict[str, Any]))
    except msgspec.ValidationError as error:
        return Verified(None, "SCHEMA_INVALID", _in_words(str(error)))
    except RecursionError:
        return Verified(None, "SCHEMA_INVALID", "it nests too deep")
    except (msgspec.DecodeError, RecordError) as error:
        return Verified(None, "SCHEMA_INVALID", f"it is not JSON ({error})")
    return _verify_artifact(envelope, os.path.dirname(os.path.realpath(file)))


def _verify_artifact(envelope: Envelope, folder: str) -> Verified:
    path = envelope.artifact.path
    # Some senders give the path from their project's root, which ends in this folder.
    is_from_root = f"{folder}/".replace(os.sep, "/").endswith(f"/{os.path.dirname(path)}/")
    name = os.path.basename(path) if is_from_root and not os.path.exists(os.path.join(folder, path)) else path
    artifact = os.path.realpath(os.path.join(folder, name))
    if not artifact.startswith(os.path.join(folder, "")):
        return Verified(envelope, "SCHEMA_INVALID", "artifact.path leaves the envelope's folder")
    if not os.path.isfile(artifact):
        return Verified(envelope, "INTEGRITY_MISMATCH", f"its artifact {path} is not beside it")
    if (size := os.path.getsize(artifact)) != envelope.artifact.size_bytes:
        return Verified(
            envelope, "INTEGRITY_MISMATCH", f"{path} has {size} bytes, and not {envelope.artifact.size_bytes}"
        )
    with open(artifact, "rb") as opened:
        found = hashlib.file_digest(opened, "sha256").hexdigest()
    if envelope.integrity.method != "sha256" and found == envelope.artifact.sha256:
        return Verified(envelope, "UNVERIFIED", "it is signed with a key, which haft does not have")
    if {found} != {envelope.artifact.sha256, envelope.integrity.value}:
        return Verified(envelope, "INTEGRITY_MISMATCH", f"{path} does not have the hash that the envelope gives")
    return Verified(envelope)


def _in_words(error: str) -> str:
    place = error.rpartition(" - at `$.")[2].rstrip("`")
    if "matching regex" in error:
        meanings = {
            "artifact.path": "a relative path with no ..",
            **dict.fromkeys(("thread_id", "message_id", "parent_id"), "a UUID"),
        }
        return f"{place} is not {meanings.get(place, 'in the form that ECL requires')}"
    return error.replace("`$.", "`")


def trace_path(envelope: Envelope | None) -> str:
    return f"{TRACES}/{envelope.thread_id if envelope else 'unknown'}.jsonl"


def event(name: str, envelope: Envelope | None, now: int, code: str = "") -> bytes:
    fields = {
        "ts": dates.instant(now),
        "event": name,
        "message_id": envelope and envelope.message_id,
        "thread_id": envelope.thread_id if envelope else "unknown",
        "from": envelope and str(envelope.sender),
        "to": envelope and str(envelope.to),
        "performative": envelope and envelope.performative,
        "integrity_method": envelope and envelope.integrity.method,
    }
    return msgspec.json.encode(fields | ({"verify_failure_code": code} if code else {})) + b"\n"
