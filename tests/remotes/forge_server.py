"""A loopback stand-in for the pull requests and issues of GitHub and GitLab.

Usage: forge_server.py FOLDER BARE_REPOSITORY

In FOLDER it writes `port`, a line in `requests` for each request with its status, a line in
`writes` for each that changes something, and `opened-N.json` with what opened pull request N.
A test writes:
  N.json        fields that are laid over that pull request
  NAME.json     the answer to a path that ends in /NAME, such as reviews; the parts of a longer
                end are joined by "-", as in pulls-1-comments
  log           the answer for a job's log
  fault         an HTTP status to answer everything with, or `hang`
  on-open       shell code, which runs once a pull request is open and before that is answered
Lists come in pages of two, and each answer has an ETag. Only bo may write. The fork eve/shop
shares the repository.
"""

import hashlib
import json
import re
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

FOLDER, BARE = Path(sys.argv[1]), sys.argv[2]
PROJECT = r"/repos/ada/shop|/api/v4/projects/(?:ada%2Fshop|7)"
FORK = "/projects/eve%2Fshop"
PULLS = "/pulls|/merge_requests"
PAGE = 2
branches = []
descriptions = {}
owners = {}


def read(name):
    try:
        return (FOLDER / name).read_text()
    except FileNotFoundError:
        return ""


def git(*arguments):
    done = subprocess.run(["git", "-C", BARE, *arguments], capture_output=True, text=True)
    return done.stdout.strip()


def show(number, is_github):
    edits = json.loads(read(f"{number}.json") or "{}")
    branch = branches[number - 1]
    ref = f"refs/{'pull' if is_github else 'merge-requests'}/{number}/head"
    git("update-ref", ref, "refs/heads/" + branch)
    head = git("rev-parse", ref)
    updated = str(max(path.stat().st_mtime for path in FOLDER.glob("*.json")))
    if is_github:
        return {"number": number, "html_url": f"http://github.localhost/ada/shop/pull/{number}",
                "node_id": f"PR_{number}", "state": "open", "updated_at": updated,
                "head": {"sha": head, "ref": branch}, "base": {"ref": "trunk"},
                "body": descriptions[number], "mergeable_state": "blocked", "merged_at": None,
                "merged_by": None, "merge_commit_sha": "f" * 40, **edits}
    return {"iid": number, "web_url": f"http://gitlab.localhost/ada/shop/-/merge_requests/{number}",
            "state": "opened", "updated_at": updated, "sha": head, "source_branch": branch,
            "target_branch": "trunk", "description": descriptions[number],
            "detailed_merge_status": "not_approved", "merge_commit_sha": None,
            "squash_commit_sha": None, "head_pipeline": None, "target_project_id": 7,
            "source_project_id": 7 if owners[number] == "ada" else 8, **edits}


def open_request(body, is_github, owner):
    named, _, branch = body["head" if is_github else "source_branch"].rpartition(":")
    if not git("rev-parse", "--quiet", "--verify", "refs/heads/" + branch):
        return 422, {"message": "Validation Failed"}
    number = len(branches) + 1
    owners[number] = named or owner
    descriptions[number] = body["body" if is_github else "description"]
    (FOLDER / f"opened-{number}.json").write_text(json.dumps(body))
    branches.append(branch)
    subprocess.run(["sh", "-c", read("on-open")])
    return 201, show(number, is_github)


def list_requests(query, is_github):
    head = query.get("head" if is_github else "source_branch", [""])[0]
    owner, _, wanted = head.rpartition(":")
    numbers = [number for number, name in enumerate(branches, 1)
               if wanted in ("", name) and owner in ("", owners[number])]
    return [show(number, is_github) for number in reversed(numbers)]


def prepared(path):
    parts = path.strip("/").split("/")
    for start in range(len(parts)):
        if text := read("-".join(parts[start:]) + ".json"):
            return json.loads(text)
    return None


def look_up(path, query, is_github):
    if re.fullmatch(PULLS, path):
        return list_requests(query, is_github)
    if number := re.fullmatch(rf"(?:{PULLS})/(\d+)", path):
        return show(int(number[1]), is_github)
    if (found := prepared(path)) is not None:
        return found
    if branch := re.search(r"/branches/(\w+)$", path):
        return {"commit": {"sha" if is_github else "id": git("rev-parse", branch[1])}}
    if path.endswith(("/logs", "/trace")):
        return read("log")
    if path.endswith(("/reviews", "/reviewers", "/comments", "/discussions", "/pipelines")):
        return []
    if path.endswith(("/check-runs", "/status", "/approvals")):
        return {}
    return {"": {"id": 7},
            FORK: {"id": 8},
            "/user": {"login" if is_github else "username": "ada"},
            "/collaborators/bo/permission": {"permission": "write"},
            "/collaborators/eve/permission": {"permission": "read"},
            "/members/all/2": {"access_level": 30}}.get(path)


def answer(method, url, body):
    """The status, the reply, and whether a further page follows."""
    is_github = not url.path.startswith("/api/v4/")
    path = re.sub(rf"^(?:{PROJECT}|/api/v4)", "", url.path)
    if method == "POST" and re.fullmatch(PULLS, path.removeprefix(FORK)):
        return *open_request(body, is_github, "eve" if path.startswith(FORK) else "ada"), False
    if method != "GET":
        with open(FOLDER / "writes", "a") as log:
            print(method, path, json.dumps(body), file=log)
        return 200, (prepared(path) if path == "/graphql" else None) or {}, False
    query = parse_qs(url.query)
    reply = look_up(path, query, is_github)
    if reply is None:
        return 404, {"message": "Not Found"}, False
    if "page" not in query:
        return 200, reply, False
    end = int(query["page"][0]) * PAGE
    if isinstance(reply, list):
        return 200, reply[end - PAGE:end], len(reply) > end
    page = {name: items[end - PAGE:end] for name, items in reply.items()}
    return 200, page, any(len(items) > end for items in reply.values())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        size = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.read_body(size)) if self.command != "GET" else None
        fault, has_next = read("fault"), False
        if fault == "hang":
            self.note(fault)
        while read("fault") == "hang":
            time.sleep(0.05)
        if "dummy-token" not in str(self.headers):
            status, reply = 401, {"message": "Bad credentials"}
        elif fault.isdigit():
            status, reply = int(fault), {"message": "As the test wishes"}
        else:
            status, reply, has_next = answer(self.command, urlsplit(self.path), body)
        self.reply(status, reply, has_next)

    do_POST = do_PATCH = do_PUT = do_GET

    def note(self, status):
        with open(FOLDER / "requests", "a") as log:
            print(self.command, self.path, status, file=log)

    def reply(self, status, reply, has_next):
        is_text = isinstance(reply, str)
        text = (reply if is_text else json.dumps(reply)).encode()
        etag = f'W/"{hashlib.sha256(text + bytes(has_next)).hexdigest()}"'
        if status == 200 and self.headers.get("If-None-Match") == etag:
            status, text = 304, b""
        self.note(status)
        self.send_response(status)
        self.send_header("ETag", etag)
        if status != 304:
            self.send_header("Content-Type", "text/plain" if is_text else "application/json")
            self.send_header("Content-Length", str(len(text)))
        if status == 429:
            self.send_header("Retry-After", "3000")
        if has_next:
            self.send_header("Link", '<http://localhost/next>; rel="next"')
        self.end_headers()
        self.wfile.write(text)

    def read_body(self, size):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(size)
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
(FOLDER / "port.new").write_text(str(server.server_port))
(FOLDER / "port.new").rename(FOLDER / "port")
server.serve_forever()
