"""Reads the stored result of a gate."""

from haft.records.header import Header
from haft.records.model import Gate, GateResult, RecordError


def read_gate(header: Header, record_id: str, path: str, title: str) -> Gate:
    if (result := header.text("result")) not in set(GateResult) or not header.text("target"):
        raise RecordError(header.line("result"), "this is not a gate's result as haft writes them; restore it with git")
    return Gate(
        id=record_id,
        path=path,
        title=title,
        target=header.text("target"),
        result=GateResult(result),
        digest=header.text("digest"),
        follows=header.texts("follows"),
        winner=header.text("winner"),
        question=header.text("question"),
        answer=header.text("answer"),
        sources=header.texts("sources"),
        open=header.texts("open"),
        fixed=header.texts("fixed"),
    )
