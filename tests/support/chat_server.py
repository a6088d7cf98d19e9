"""A server on loopback that speaks OpenAI's chat completions."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    content: str | None
    finish_reason: str = "stop"
    status: int = 200  # for an error, `content` is its message and `finish_reason` its code


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "authorization": self.headers["Authorization"]})
        reply = self.server.answer(request["messages"][-1]["content"])
        content, reason, status = reply if isinstance(reply, Reply) else Reply(reply)
        choice = {"index": 0, "message": {"role": "assistant", "content": content}}
        body = {"object": "chat.completion", "choices": [{**choice, "finish_reason": reason}]}
        data = json.dumps(
            body if status == 200 else {"error": {"message": content, "code": reason}}
        ).encode()
        self.send_response(status if self.path == "/v1/chat/completions" else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "5")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(answer=str.upper):
    """`answer` maps a text to a string or a `Reply`. The server has `url` and `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
