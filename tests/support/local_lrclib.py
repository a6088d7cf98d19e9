"""A stand-in for LRCLIB on the loopback address, which answers as its API's documents say."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    path: str
    query: dict
    agent: str
    at_s: float


class LocalLrclib(ThreadingHTTPServer):
    """`interruptions` are (status, headers, body), served before any real answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.records, self.requests, self.interruptions = [], [], []
        self.address = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, title, artist, duration, *, plain=None, synced=None):
        self.records.append(
            {
                "id": len(self.records),
                "trackName": title,
                "artistName": artist,
                "albumName": "",
                "duration": float(duration),
                "instrumental": not (plain or synced),
                "plainLyrics": plain,
                "syncedLyrics": synced,
            }
        )

    def answer(self, query):
        if self.interruptions:
            return self.interruptions.pop(0)
        for record in self.records:
            names = record["trackName"], record["artistName"]
            close = abs(record["duration"] - float(query["duration"])) <= 2
            if close and names == (query["track_name"], query["artist_name"]):
                return 200, {}, json.dumps(record)
        return 404, {}, json.dumps({"statusCode": 404, "name": "TrackNotFound", "message": ""})

    def close(self):
        self.shutdown()
        self.server_close()


def local_lrclib(monkeypatch):
    """For a fixture to yield from."""
    server = LocalLrclib()
    monkeypatch.setenv("SINGLINE_LRCLIB", server.address)
    monkeypatch.setattr("singline.core.batch.lookup.PAUSE_S", 0.02)
    yield server
    server.close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        agent = self.headers["User-Agent"]
        self.server.requests.append(Request(url.path, query, agent, time.monotonic()))
        status, headers, body = self.server.answer(query)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
