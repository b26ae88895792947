"""Sync against `git http-backend` on loopback, behind a password."""

import base64
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

PASSWORD = "s3cr3t-t0ken"


@pytest.fixture
def address(sandbox):
    class Backend(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.headers.get("Authorization") != "Basic " + base64.b64encode(f"one:{PASSWORD}".encode()).decode():
                self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
                return
            path, _, query = self.path.partition("?")
            env = {"GIT_PROJECT_ROOT": str(sandbox.directory), "GIT_HTTP_EXPORT_ALL": "1", "REMOTE_USER": "one"}
            env |= {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command}
            env |= {"CONTENT_TYPE": self.headers.get("Content-Type", "")}
            done = subprocess.run(
                ["git", "http-backend"], input=body, env=sandbox.env | env, capture_output=True, check=True
            )
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}/remote.git"
        server.shutdown()


def test_a_credential_helper_is_used(team, address):
    _, one, two = team
    for repo in (one, two):
        repo.git("remote", "set-url", "origin", f"http://{address}")
        repo.haft("tag", "shared", repo.path.name)
        assert "prompts disabled" in repo.haft("sync", status=2).stdout
        repo.git("config", "credential.helper", f"!echo username=one; echo password={PASSWORD}; true")
        repo.haft("sync", "--push")
    one.haft("sync")
    assert one.decision("shared")["tags"] == ["one", "two"]


@pytest.mark.parametrize("url", ["http://two:{0}@{1}", "http://{0}@{1}", "http://{1}?token={0}"])
def test_credentials_in_a_url_are_never_shown(team, address, url):
    _, one, _ = team
    one.git("remote", "set-url", "origin", url.format(PASSWORD, address))
    for options in ([], ["--json"]):
        done = one.haft("sync", "--push", *options, status=2)
        assert ("fetch failed" in done.stdout, PASSWORD in done.stdout + done.stderr) == (True, False)
