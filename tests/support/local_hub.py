"""A stand-in for huggingface.co on the loopback address, serving one folder as one model."""

import hashlib
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

COMMIT = "c" * 40


class LocalHub(ThreadingHTTPServer):
    """Any repository not in `repositories` is refused. While `flowing` is clear, weights stall."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.repositories = {"someone/tiny"}
        self.requests = []
        self.claimed_size = None
        self.flowing, self.stalled = Event(), Event()
        self.flowing.set()
        self.address = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        body = self._answer()
        with suppress(ConnectionError):
            self.wfile.write(body[:100])
            if self.path.endswith("model.safetensors") and not self.server.flowing.is_set():
                self.server.stalled.set()
                self.server.flowing.wait(120)
            self.wfile.write(body[100:])

    def _answer(self):
        hub, path = self.server, self.path.split("?")[0]
        hub.requests.append((self.command, path))
        repository = "/".join(path.removeprefix("/api/models").split("/")[1:3])
        if repository not in hub.repositories:
            status, body = 403, b""
        elif path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in hub.files]
            listing = {"id": repository, "sha": COMMIT, "siblings": siblings}
            status, body = 200, json.dumps(listing).encode()
        else:
            status, body = 200, hub.files[path.rsplit("/", 1)[1]]
        self.send_response(status)
        self.send_header(
            "Content-Length", str((self.command == "HEAD" and hub.claimed_size) or len(body))
        )
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass
