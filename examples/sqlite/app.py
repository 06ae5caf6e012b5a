"""An application that keeps a note in its own SQLite table, and has the hub only for presence and locks."""

import argparse
import base64
import hmac
import json
import os
import sqlite3
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qs, urlsplit
from urllib.request import Request, urlopen

NOTE = "note-1"  # the row's id, and the id of its document in the hub
SECRET = os.environ["COLLABHUB_SECRET"].encode()

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--hub", default="http://127.0.0.1:8080")
parser.add_argument("--port", type=int, default=3000)
parser.add_argument("--database", default="notes.db")
options = parser.parse_args()


class Refusal(Exception):
    """Its arguments are an HTTP status and a message."""


def sql(statement, *values):
    with closing(sqlite3.connect(options.database)) as database, database:
        return database.execute(statement, values).fetchall()


def sign_token(user, role):
    """Any JWT library does this. It is spelled out so that there is nothing to install."""

    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    now = int(time.time())
    claims = {"sub": user, "iat": now, "exp": now + 3600, "docs": {NOTE: role}}
    body = encode(b'{"alg":"HS256"}') + b"." + encode(json.dumps(claims).encode())
    return (body + b"." + encode(hmac.digest(SECRET, body, "sha256"))).decode()


def call_hub(user, call, **body):
    headers = {"Authorization": f"Bearer {sign_token(user, 'editor')}"}
    request = Request(f"{options.hub}/v1/docs/{NOTE}/{call}", json.dumps(body).encode(), headers)
    try:
        with urlopen(request, timeout=10) as response:
            return json.load(response)
    except HTTPError as error:
        raise Refusal(error.code, json.load(error)["message"]) from error
    except URLError as error:
        raise Refusal(503, "the hub cannot be reached") from error


def view(user, _):
    """The page's own token can see and be seen. Only this server takes locks."""
    [(text,)] = sql("SELECT text FROM notes WHERE id = ?", NOTE)
    return {"hub": options.hub, "doc": NOTE, "token": sign_token(user, "reader"), "text": text}


def lock(user, request):
    """Takes or renews the lock, for one tab."""
    return call_hub(user, "lock", keys=["*"], owner=request["tab"])["locks"][0]


def edit(user, request):
    """Recording the fence and reading are one step, so no earlier holder can save after this read."""
    fence = lock(user, request)["fence"]
    [(text,)] = sql("UPDATE notes SET fence = max(fence, ?) WHERE id = ? RETURNING text", fence, NOTE)
    return {"text": text, "fence": fence}


def save(user, request):
    """Asking the hub first would not be safe: the lock could end between its answer and the write."""
    statement = "UPDATE notes SET text = ? WHERE id = ? AND fence = ? RETURNING id"
    if not sql(statement, request["text"], NOTE, request["fence"]):
        raise Refusal(409, "someone else has opened the note since you did")
    try:
        call_hub(user, "unlock", owner=request["tab"])
    except Refusal:
        pass  # The note is saved, and the lock will expire.
    return {}


CALLS = {"/view": view, "/lock": lock, "/edit": edit, "/save": save}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, "text/html; charset=utf-8", Path(__file__).with_name("index.html").read_bytes())

    def do_POST(self):
        url = urlsplit(self.path)
        try:
            # A real application takes the user from its own session.
            [user] = parse_qs(url.query)["user"]
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = 200, CALLS[url.path](user, request)
        except Refusal as refusal:
            status, body = refusal.args[0], {"message": refusal.args[1]}
        except (KeyError, TypeError, ValueError):
            status, body = 400, {"message": "the request is malformed"}
        self.answer(status, "application/json", json.dumps(body).encode())

    def answer(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


sql("CREATE TABLE IF NOT EXISTS notes (id TEXT PRIMARY KEY, text TEXT NOT NULL, fence INTEGER NOT NULL)")
sql("INSERT OR IGNORE INTO notes VALUES (?, '', 0)", NOTE)
server = ThreadingHTTPServer(("127.0.0.1", options.port), Handler)
for name in ("Ann", "Ben"):
    print(f"http://127.0.0.1:{server.server_port}/?user={name}", flush=True)
server.serve_forever()
