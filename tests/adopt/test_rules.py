"""The rules that `adopt` proposes."""

import json
import os
import pty
import subprocess
import termios
from functools import partial

from haft.adopt.proposals import propose
from haft.git.log import main_line
from haft.rules.sentences import sentence
from tests.rules.ruling import Ruling
from tests.sandbox import eventually


def adr(title, decision="", status="Accepted", options=()):
    considered = "".join(f"* {option}\n" for option in options)
    return f"# {title}\n\nStatus: {status}\n\n## Considered Options\n\n{considered}\n## Decision\n\n{decision}\n"


def package(*names):
    return json.dumps({"name": "shop", "dependencies": dict.fromkeys(names, "^3.1.0")}, indent=2)


def commit(repo, files, message="Change"):
    repo.write_all(files)
    repo.commit(message)


def add_adrs(repo, *texts, first=1):
    commit(repo, {f"docs/adr/{number:04}-a.md": text for number, text in enumerate(texts, first)})


def proposed(repo):
    """Each as the ADR's number, the rule, and the subject of the commit that broke it."""
    workspace = Ruling(repo).workspace
    live = [case.decision for case in workspace.cases.values() if not case.retired]
    return [
        (int(each.outcome.decision.id[:4]), sentence(each.outcome.rule), each.broken_in and each.broken_in.subject)
        for each in propose(workspace, live, partial(main_line, workspace.repo), lambda _: iter).rules
    ]


def test_a_library_gets_a_rule_only_from_the_decision_that_chose_it(repo):
    commit(repo, {"package.json": package("moment", "vue", "zod", "pg", "table", "lodash", "axios", "joi")})
    add_adrs(
        repo,
        adr("Use Vue 3", "It is small."),
        adr("Dates", "We replace Moment.js with Luxon."),
        adr("Validation", "We will use `zod`.", options=["zod", "Joi", "Yup"]),
        adr("Use PostgreSQL 3", "It has transactions."),
        adr("Lock rows", "Orders are guarded with a PostgreSQL lock, in one table. We could use lodash."),
        adr("Table layout", "We use a table."),
        adr("Use Axios", status="Superseded by [1](0001-a.md)"),
    )
    commit(repo, {"package.json": package("luxon", "vue", "zod", "pg", "table", "lodash", "axios", "joi")})
    assert proposed(repo) == [
        (1, "A manifest declares vue, version 3 or later", None),
        (2, "A manifest declares luxon", None),
        (2, "No manifest declares moment", None),
        (3, "A manifest declares zod", None),
        (4, "A manifest declares pg", None),
    ]


def test_what_held_once_comes_first_with_the_commit_that_broke_it(repo):
    commit(repo, {"package.json": package("jquery")})
    commit(repo, {"package.json": package("zod", "ky", "pino", "mobx")})
    add_adrs(
        repo,
        adr("Use zod", "It is small."),
        adr("Use pino", "It is quick."),
        adr("HTTP", "We will use ky.", options=["ky", "axios"]),
        adr("Use jQuery", "It had left before this was written."),
        adr("Use MobX", "Nobody has agreed yet.", status="Proposed"),
    )
    repo.git("switch", "-qc", "side")
    commit(repo, {"package.json": package("zod", "ky")}, "Log by hand")
    commit(repo, {"README.md": "More"})
    repo.git("switch", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    commit(repo, {"package.json": package("zod", "ky", "axios")}, "Add uploads")
    assert proposed(repo) == [
        (2, "A manifest declares pino", "Log by hand"),
        (3, "No manifest declares axios", "Add uploads"),
        (1, "A manifest declares zod", None),
        (3, "A manifest declares ky", None),
    ]


def test_an_ordinary_word_is_a_library_only_where_it_is_used_as_a_name(repo):
    commit(repo, {"requirements.txt": "requests\nblack\n"})
    texts = "We will use httpx instead of requests.", "Slow requests are logged, in black.", "We will use requests."
    add_adrs(repo, *(adr("A title", text) for text in texts))
    commit(repo, {"requirements.txt": "httpx\nblack\n"}, "Move")
    assert proposed(repo) == [
        (3, "A manifest declares requests", "Move"),
        (1, "A manifest declares httpx", None),
        (1, "No manifest declares requests", None),
    ]


def test_a_components_log_speaks_of_its_own_manifests_and_not_of_its_own_modules(repo):
    build = (
        "dependencies {\n  implementation 'org.flywaydb:flyway-core:9.0'\n  implementation 'com.shop:billing:1'\n}\n"
    )
    files = {"back/build.gradle": build, "back/src/main/java/com/shop/A.java": "", "front/package.json": package("vue")}
    commit(repo, files | {"back/docs/adr/0001-a.md": adr("Use Flyway", "We use Billing and Vue.")})
    assert proposed(repo) == [(1, "A manifest in back/ declares org.flywaydb:flyway-core", None)]


def test_values_paths_and_imports(repo):
    code = "MAX_TRIES = 5\nTTL_SECONDS = {}\nPAGE_SIZE = 7\n"
    files = {"src/limits.py": code.format(300), "api/spec.yaml": "a: b\n", "old/run.sh": "", "web/views.py": ""}
    commit(repo, files | {"core/orders.py": "import json\n", "ops/deploy.sh": "echo\n"})
    add_adrs(
        repo,
        adr("Limits", "`MAX_TRIES` is at most 8. Set `TTL_SECONDS` to 300. `PAGE_SIZE` came up in 12 reviews."),
        adr("Layout", "`api/spec.yaml` is the source of truth. We remove `old/run.sh`. See also `web/views.py`."),
        adr("Layers", "`core/` must not import `web/`. Use JSON instead of `pickle`."),
        adr("Deploying", "The steps live in `ops/deploy.sh`."),
    )
    repo.git("rm", "-q", "old/run.sh", "ops/deploy.sh")
    commit(repo, {"src/limits.py": code.format(900)}, "Tidy")
    assert proposed(repo) == [
        (1, "src/limits.py#TTL_SECONDS is 300", "Tidy"),
        (4, "A file matches ops/deploy.sh", "Tidy"),
        (1, "src/limits.py#MAX_TRIES is at most 8", None),
        (2, "A file matches api/spec.yaml", None),
        (2, "No file matches old/run.sh", None),
        (3, "No file in core/ imports web/", None),
        (3, "No file imports pickle", None),
    ]


def test_a_repository_with_no_commit_gets_its_rules(repo):
    repo.git("switch", "-q", "--orphan", "fresh")
    repo.write_all({"package.json": package("zod"), "docs/adr/0001-a.md": adr("Use zod")})
    repo.git("add", ".")
    assert proposed(repo) == [(1, "A manifest declares zod", None)]


def a_log_with_a_broken_decision(repo):
    commit(repo, {"package.json": package("zod", "pino"), "src/zod_schemas.js": "export const a = 1\n"})
    texts = adr("Record architecture decisions", "See src/cache.py"), adr("Use zod", "See `src/zod_schemas.js`.")
    add_adrs(repo, *texts, adr("Use pino"))
    commit(repo, {"package.json": package("zod")})


def test_apply_takes_rules_and_bindings_with_no_init_and_process_is_left_alone(repo):
    a_log_with_a_broken_decision(repo)
    assert f"It chose pino, which left the manifest in {repo.head()[:7]}," in repo.haft("adopt").stdout.split("\n")[3]
    found = repo.json("adopt", "--apply")
    assert [(each["decision"], each["rule"], each["holds"], each["broken_in"]) for each in found["rules"]] == [
        ("0003-a", {"require_dependency": "pino"}, False, repo.head()),
        ("0002-a", {"require_dependency": "zod"}, True, None),
    ]
    assert (found["about_process"], found["unmatched"], found["unwatched"]) == (["0001-a"], [], [])
    assert repo.decision("0002-a")["bindings"] == ["src/zod_schemas.js"]
    assert [each["decision"] for each in repo.findings("broken")] == ["0003-a"]
    again = repo.json("adopt")
    assert (again["rules"], again["proposals"]) == ([], [])
    repo.write("package.json", package("zod", "pino"))
    assert "unwatched" not in repo.haft("check").stdout


def test_a_decision_that_a_later_one_undid_is_pointed_to_it(repo):
    a_log_with_a_broken_decision(repo)
    add_adrs(repo, adr("Remove pino"), first=4)
    assert "haft supersede 0003-a --by 0004-a" in repo.haft("adopt").stdout


def test_in_a_terminal_each_proposal_takes_one_key(repo):
    a_log_with_a_broken_decision(repo)
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 100))
    streams = {"stdin": device, "stdout": device, "stderr": device}
    with subprocess.Popen(["haft", "adopt"], cwd=repo.path, env=repo.sandbox.env, **streams) as process:
        os.close(device)
        shown = b""
        for asked, key in enumerate((b"n", b"y", b"q"), 1):
            # A key that comes before the terminal is raw would be thrown away.
            while shown.count(b"[q]uit") < asked:
                shown += os.read(screen, 65536)
            eventually(lambda: not termios.tcgetattr(screen)[3] & termios.ICANON)
            os.write(screen, key)
        assert process.wait(30) == 0
    os.close(screen)
    assert [each["decision"] for each in repo.json("rule", "list")["rules"]] == ["0002-a"]
    assert repo.decision("0002-a")["bindings"] == []


def test_every_entry_of_a_chosen_stack_counts_and_a_title_that_sets_the_scene_does_not(repo):
    commit(repo, {"package.json": package("react", "hygen", "zod", "pino")})
    stack = "The stack:\n\n- **Checks**: `zod`\n- **Logs**: `pino`\n- **Templates**: `hygen`"
    add_adrs(repo, adr("Tools", stack, options=["Hygen", "Plop"]), adr("React file structure", "Group by feature."))
    assert proposed(repo) == [(1, f"A manifest declares {name}", None) for name in ("zod", "pino", "hygen")]


def test_a_crate_of_the_workspace_is_no_chosen_library(repo):
    api = '[package]\nname = "api"\n[dependencies]\nargon2 = "1"\nservice = { path = "../service" }\n'
    commit(repo, {"api/Cargo.toml": api, "service/Cargo.toml": '[package]\nname = "service"\n'})
    add_adrs(repo, adr("Passwords", "We use Argon2, and we use the `service` crate."))
    assert proposed(repo) == [(1, "A manifest declares argon2", None)]


def test_a_library_far_down_in_a_decision_counts_if_it_came_with_it(repo):
    opening = "It is simple. It is quick. "
    texts = "Tokens are signed with Jose.", "The backend of `argon2` v3 does it.", "Madge로 순환을 금지한다."
    commit(repo, {"package.json": package("jose", "argon2", "madge", "lodash")})
    add_adrs(repo, *(adr("A title", opening + text) for text in (*texts, "Lodash has a bug.")))
    assert [each[:2] for each in proposed(repo)] == [
        (1, "A manifest declares jose"),
        (2, "A manifest declares argon2, version 3 or later"),
        (3, "A manifest declares madge"),
    ]


def test_a_second_decision_that_is_all_about_a_library_gets_its_rule_too(repo):
    commit(repo, {"package.json": package("redis")})
    add_adrs(
        repo, adr("Use Redis"), adr("Locks in Redis", "They live in Redis."), adr("Redis 캐싱", "Redis 캐싱은 늦다.")
    )
    assert proposed(repo) == [(number, "A manifest declares redis", None) for number in (1, 2)]


def test_the_text_of_the_option_that_won_backs_a_title_and_the_name_of_a_page_does_not(repo):
    commit(repo, {"package.json": package("rollup", "react", "pino")})
    options = "## Options\n### Option 1: Log\nAdd Pino.\n### Option 2: Declare\nList each Rollup binary.\n"
    link = "We follow [How to lay out your React applications](https://example.com/a)."
    add_adrs(repo, f"# Rollup platform fix\n{options}## Decision\nOption 2.\n", adr("React file structure", link))
    assert proposed(repo) == [(1, "A manifest declares rollup", None)]


def test_a_package_of_the_workspace_is_no_library(repo):
    commit(
        repo, {"package.json": package("jose", "@shop/pricing"), "pricing/package.json": '{"name": "@shop/pricing"}'}
    )
    add_adrs(repo, adr("Use Jose", "We use Jose."), adr("Use `@shop/pricing`", "We use `@shop/pricing`."))
    assert [each[:2] for each in proposed(repo)] == [(1, "A manifest declares jose")]
