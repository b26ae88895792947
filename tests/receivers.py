"""A webhook, a mail server and a remote that never answers, all on loopback."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller


class Webhook:
    def __init__(self):
        self.received, self.refused, self.is_down = [], 0, False
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if is_down := hook.is_down:
                    hook.refused += 1
                else:
                    hook.received.append(f"{sent['title']}\n{sent['message']}")
                self.wfile.write(b"HTTP/1.0 503 Down\r\n\r\n" if is_down else b"HTTP/1.0 200 OK\r\n\r\n")

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"json://hook:s3cr3t@127.0.0.1:{self._server.server_port}/t0ken"

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Mail:
    def __init__(self):
        self.received, self.refused, self.is_down = [], 0, False
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._server = Controller(self, hostname="127.0.0.1", port=port, server_hostname="localhost")
        self._server.start()
        self.url = f"mailto://127.0.0.1:{port}?from=haft@example.com&to=team@example.com&format=text"

    async def handle_DATA(self, server, session, envelope):
        if self.is_down:
            self.refused += 1
            return "451 Down"
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append(f"{mail['subject']}\n{mail.get_body().get_content()}")
        return "250 OK"

    def close(self):
        self._server.stop()


class Silence:
    """It takes connections, and says nothing."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.url = f"git://127.0.0.1:{self._listener.getsockname()[1]}"

    def close(self):
        self._listener.close()
