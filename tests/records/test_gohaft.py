import pytest

from haft.records.model import Status, Verdict
from haft.records.read import read


def go_record(title="Plain", body="", status="active"):
    return (
        f"---\nid: dec-20260101-001\nkind: DecisionRecord\nversion: 3\nstatus: {status}\ntitle: {title}\n"
        "context: api: v2 #3\nmode: standard\nvalid_until: 2099-01-01T00:00:00Z\n"
        "created_at: 2026-01-01T10:00:00Z\nupdated_at: 2026-01-02T10:00:00Z\n"
        f"links:\n  - ref: dec-old\n    type: supersedes\n  - ref: spec.1\n    type: governs\n---\n\n{body}"
    )


def parse(text, root=".haft"):
    parsed = read(f"{root}/decisions/d.md", text.encode())
    assert not parsed.faults
    return parsed.content


@pytest.mark.parametrize(
    "title", ["A: b", "Fix # 12", "[db] now", '"Quoted" start', "`tick` first", "It's * & {", "One\n\nTwo: more\nend"]
)
@pytest.mark.parametrize("root", [".haft", ".quint"])
def test_the_title_is_the_rest_of_the_line(title, root):
    decision = parse(go_record(title), root)
    assert (decision.title, decision.supersedes) == (title, ("dec-old",))


def test_refresh_due_is_live():
    assert parse(go_record(status="refresh_due")).status is Status.ACTIVE


@pytest.mark.parametrize(
    "body",
    [
        "**Affected files:** a.go, cmd/**\n## Next\n- other.go\n",
        "**Affected files:** a.go,\ncmd/**\nThen text.\n",
        "## Affected files\n**Core**\n- a.go\n### Other\n- cmd/**\n## Next\n- other.go\n",
        "**Affected files**: `a.go`, `cmd/**`\n",
        "**Affected files:**\n- a.go\n- cmd/** (all of it)\n\nThen text.\n- other.go\n",
        "## Affected Files\n\nThese:\n\n- `a.go` - has `Open`\n* `cmd/**`\n\n## Next\n- other.go\n",
        "## Affected Files\n\n| File | Why |\n|---|---|\n| `a.go` | has `Open` |\n| `cmd/**` | all |\n",
        "```\n**Affected files:** no.go\n```\n<!-- x -->\n**Affected files:** a.go, cmd/**\n",
        "```go\ncut short\n\n**Affected files:** a.go, cmd/**\n",
    ],
)
def test_bindings_stand_in_the_text(body):
    assert parse(go_record(body=body)).bindings == ("a.go", "cmd/**")


def test_the_last_measurement_by_position_counts():
    section = "## Impact Measurement ({})\n\n**Verdict:** {}\n\n"
    decision = parse(go_record(body=section.format("2026-03-01", "failed") + section.format("2026-02-01", "partial")))
    first, last = decision.measurements
    assert (last.verdict, last.level, last.valid_until) == (Verdict.PARTIAL, 3, decision.valid_until)
    assert last.supersedes == (first.id,)
    assert decision.says_implemented
    assert not parse(go_record()).says_implemented
