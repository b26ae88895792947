import os

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.sandbox import record

CONFIG = "home/.config/haft/config.toml"


def scan(sandbox, **options):
    return sandbox.top.json("repos", "scan", **options)["repos"]


def drift(repo, value=2, **options):
    repo.write("src/cache.py", f"LIMIT = {value}\n")
    repo.commit(**options)


def mirror(sandbox):
    (found,) = sandbox.home.rglob("mirror.git")
    return found


def test_a_url_is_mirrored_and_gives_the_findings_of_check(sandbox, shop):
    shop.write(os.fsdecode(b"src/adapters/caf\xe9.py"), "")
    shop.git("tag", "-am", "Release", "v1")
    drift(shop)
    top = sandbox.top
    top.haft("repos", "add", shop.url, "--every", "30s")
    top.haft("repos", "add", shop.url, "--ref", "v1", "--cron", "@daily")
    assert [(row["last_scan"], row["errors"]) for row in top.json("repos", "list")["repos"]] == [(None, None)] * 2
    assert [(row["errors"], row["failure"]) for row in scan(sandbox, status=1)] == [(1, None), (0, None)]
    expected = [{k: v for k, v in found.items() if k != "actions"} for found in shop.json("scan")["findings"]]
    assert top.json("repos", "show", shop.url)["findings"] == expected
    assert "MODIFIED      src/cache.py" in top.haft("repos", "show", "/repo").stdout
    top.haft("repos", "remove", shop.url)
    assert [row["ref"] for row in scan(sandbox, status=0)] == ["v1"]
    assert not (mirror(sandbox) / "src").exists()


def test_a_local_path_is_scanned_as_it_is_and_runs_no_filter(sandbox, shop):
    shop.haft("repos", "add", "src")
    shop.write("src/cache.py", "LIMIT = 2\n")
    assert [(row["source"], row["errors"]) for row in scan(sandbox)] == [(str(shop.path), 1)]
    shop.write(".gitattributes", "*.py filter=mark\n")
    shop.git("config", "filter.mark.clean", f"touch {sandbox.directory}/ran; cat")
    assert (scan(sandbox)[0]["failure"], (sandbox.directory / "ran").exists()) == (None, False)


def test_each_failure_is_named_and_none_is_clean(sandbox, shop, silence):
    sandbox.top.write(CONFIG, 'timeout = "2s"\n')
    corrupt = shop.clone("corrupt.git", "--bare")
    (pack,) = corrupt.path.rglob("*.pack")
    pack.unlink()
    pack.write_bytes(b"PACK")
    newer = sandbox.repo("newer", {".haft/config.toml": "format = 3\n"})
    causes = {
        sandbox.repo("empty").path.as_uri(): "is empty",
        f"{shop.url}-gone": "cannot be reached",
        corrupt.path.as_uri(): "",
        f"{silence.url}/slow.git": "took longer than 2 seconds",
        newer.path.as_uri(): "have format 3",
        shop.url: "has no nowhere",
    }
    for url in causes:
        sandbox.top.haft("repos", "add", url, *["--ref", "nowhere"] * (url == shop.url))
    for row in scan(sandbox, status=1):
        assert (row["errors"], causes[row["source"]] in row["failure"]) == (None, True), row
    assert "clean" not in sandbox.top.haft("repos", "list").stdout


@pytest.mark.parametrize("kind", ["url", "path"])
def test_a_forced_push_is_a_failure_once_and_hides_no_drift(sandbox, shop, webhook, kind):
    sandbox.top.haft("repos", "add", getattr(shop, kind), "--ref", "main", *["--notify", webhook.url] * 2)
    scan(sandbox)
    shop.write("src/cache.py", "LIMIT = 2\n")
    shop.git("commit", "-qam", "Other", "--amend")
    shop.git("tag", "main", "HEAD~")
    webhook.is_down = True
    (row,) = scan(sandbox)
    assert (row["errors"], "force-pushed" in row["failure"]) == (1, True)
    shop.commit()
    webhook.is_down = False
    assert scan(sandbox)[0]["failure"] is None
    assert [("rewritten" in text, "MODIFIED" in text) for text in webhook.received] == [(False, False), (True, True)]


@pytest.mark.parametrize(
    "words",
    [
        ["--", "--upload-pack=touch x"],
        ["ext::sh -c touch% x"],
        ["fd::7"],
        ["ssh://-oProxyCommand=x/repo"],
        ["--", "-oProxyCommand=x:repo"],
        ["helper://host/s3cr3t"],
        ["https://me:s3cr3t@/repo"],
        ["https://me:my s3cr3t@host/repo"],
        ["https://host/repo?token=s3cr3t"],
        ["no/such/path"],
        ["https://example.com/r", "--ref", "--exec=x"],
        ["https://example.com/r", "--ref", "a:b"],
        ["https://example.com/r", "--every", "soon"],
        ["https://example.com/r", "--every", "0s"],
        ["https://example.com/r", "--cron", "61 * * * *"],
        ["https://example.com/r", "--cron", "* * * * * *"],
        ["https://example.com/r", "--cron", "0 0 31 2 *"],
        ["https://example.com/r", "--cron", "@daily", "--every", "1h"],
        ["https://example.com/r", "--notify", "nosuch://s3cr3t"],
        ["https://example.com/r", "--notify", "s3cr3t"],
    ],
)
def test_bad_input_is_refused_at_add(sandbox, words):
    done = sandbox.top.haft("repos", "add", *words, status=2)
    assert (done.stderr.count("\n"), "s3cr3t" in done.stderr, (sandbox.directory / CONFIG).exists()) == (
        1,
        False,
        False,
    )


def test_edits_keep_what_a_person_wrote_and_the_file_private(sandbox):
    top = sandbox.top
    written = '\ufeff# Ours\r\nparallel = 2\r\n\r\n[[repo]]\r\nsource = "host:one"\r\n\r\n'
    written += '# Legacy\r\n[[repo]]\r\nSource = "host:two" # why\r\n'
    top.write(CONFIG, written)
    top.haft("repos", "add", "git@host:three", "--every", "1h")
    top.haft("repos", "add", "git@host:three", "--notify", "json://127.0.0.1/x")
    assert top.read(CONFIG).startswith(written.rstrip())
    top.haft("repos", "remove", "one")
    top.haft("repos", "remove", "host:tw", status=2)
    top.haft("repos", "add", "host:two", "--every", "15m")
    assert "# why" in top.read(CONFIG)
    assert ("# Legacy" in top.read(CONFIG), (top.path / CONFIG).stat().st_mode & 0o777) == (True, 0o600)
    rows = top.json("repos", "list")["repos"]
    assert [(row["source"], row["schedule"]) for row in rows] == [
        ("host:two", "every 15m"),
        ("git@host:three", "every 1h"),
    ]
    assert "names 2 repositories" in top.haft("repos", "show", "host", status=2).stderr


def test_a_broken_configuration_keeps_the_last_good_one(sandbox, shop, webhook):
    top = sandbox.top
    top.write(CONFIG, f'notify = "{webhook.url}"\n')
    top.haft("repos", "add", shop.url)
    top.write(CONFIG, top.read(CONFIG) + 'notfy = "json://s3cr3t"\n')
    for _ in range(2):
        found = top.json("repos", "scan", status=1)
        assert ('did you mean "notify"' in found["config_error"], found["repos"][0]["errors"]) == (True, 0)
    assert ["broken" in text for text in webhook.received] == [False, True]
    assert "Correct that first" in top.haft("repos", "add", "host:other", status=2).stderr
    (top.path / CONFIG).unlink()
    found = top.json("repos", "list")
    assert ("is gone" in found["config_error"], len(found["repos"])) == (True, 1)


def test_metrics_parse_and_no_secret_is_shown_or_stored(sandbox, shop, webhook):
    top = sandbox.top
    webhook.is_down = True
    drift(shop)
    outputs = [top.haft("repos", "add", shop.url, "--notify", webhook.url)]
    # The webhook is no git server, so this fetch fails.
    outputs.append(top.haft("repos", "add", webhook.url.replace("json", "http").replace("t0ken", 'a"b.git')))
    for words in (["scan"], ["list"], ["list", "--json"], ["show", "b.git"], ["show", "/repo"]):
        outputs.append(top.haft("repos", *words, status=None))
    outputs.append(top.haft("doctor"))
    stored = [file for file in (sandbox.home / ".local").rglob("*") if file.is_file() and file.name != "last-good.toml"]
    for text in (*(done.stdout + done.stderr for done in outputs), *(str(file.read_bytes()) for file in stored)):
        assert ("s3cr3t" in text, "t0ken" in text) == (False, False), text
    families = text_string_to_metric_families(next(sandbox.home.rglob("metrics.prom")).read_text())
    values = {
        (s.name, s.labels.get("repo", "")[-4:], s.labels.get("severity")): s.value for f in families for s in f.samples
    }
    assert (values["haft_findings", "repo", "error"], values["haft_notice_undelivered", "repo", None]) == (1, 1)
    assert (values["haft_scan_failed", ".git", None], ("haft_findings", ".git", "error") in values) == (1, False)
    assert (
        values["haft_last_success_timestamp_seconds", "repo", None]
        > values["haft_scan_duration_seconds", "repo", None]
        > 0
    )


def test_each_change_is_told_once_with_its_people(sandbox, shop, webhook):
    def told():
        scan(sandbox)
        scan(sandbox)
        (text,) = webhook.received
        webhook.received.clear()
        return text

    shop.write(".haft/decisions/old.md", record("old", "src/retry.py", extra="valid_until: 2001-01-01\n"))
    shop.write(".haft/config.toml", f'notify = ["{webhook.url}"]\n')
    shop.commit(env={"GIT_AUTHOR_EMAIL": "adder@example.com"})
    sandbox.top.haft("repos", "add", shop.url)
    assert (scan(sandbox)[0]["errors"], webhook.received) == (1, [])
    sandbox.top.haft("repos", "add", shop.url, "--notify", webhook.url)
    text = told()
    assert ("now watching" in text, "Owner: adder@example.com" in text) == (True, True)
    drift(shop, env={"GIT_AUTHOR_NAME": "Committer"})
    text = told()
    assert all(part in text for part in ("1 new finding", "src/cache.py", "Owner: tester@example.com", "by Committer"))
    assert "EXPIRED" not in text
    drift(shop, 3)
    hidden = shop.path.rename(shop.path.with_name("hidden"))
    assert "cannot scan" in told()
    hidden.rename(shop.path)
    assert told().endswith("Scans work again.")
    (path,) = (f".haft/decisions/{file.name}" for file in (shop.path / ".haft/decisions").glob("dec-*"))
    for change, word in ((("---\n\n", "---\n<<<<<<< x\n"), "INVALID"), (("<<<<<<< x", ""), "1 resolved")):
        shop.edit(path, *change)
        shop.commit()
        text = told()
        assert (word in text, "MODIFIED" in text) == (True, False)
    shop.haft("accept", "--all", "--reason", "Fine")
    shop.commit()
    assert "Resolved:\n- MODIFIED src/cache.py" in told()


def test_a_title_pings_nobody_and_adds_no_markup(sandbox, repo, webhook):
    repo.decide("<!channel> @here x@everyone *b* _i_ `c` [l](http://e.example) &lt; \x1b[31m\n# h", "src/cache.py")
    drift(repo)
    sandbox.top.haft("repos", "add", repo.path.as_uri(), "--notify", webhook.url)
    scan(sandbox)
    body = webhook.received[0].partition("\n")[2]
    assert "channel" in body
    assert [
        x for x in ("<", "@here", "@everyone", "*", "_", "`", "](", "://", "&lt;", "\x1b", "\n#") if x in body
    ] == []


def test_the_desktop_hears_if_asked(sandbox, shop):
    sandbox.top.write("bin/notify-send", f'#!/bin/sh\nprintf "%s\\n" "$@" >>{sandbox.directory}/shown\n')
    (sandbox.directory / "bin/notify-send").chmod(0o755)
    sandbox.env["PATH"] = f"{sandbox.directory}/bin:{sandbox.env['PATH']}"
    shop.haft("repos", "add", ".", "--notify", "desktop")
    scan(sandbox)
    assert f"--\nhaft: now watching {shop.path}\nAll is well" in sandbox.top.read("shown")
