"""A loopback stand-in for the pull requests of GitHub and GitLab.

Usage: forge_server.py FOLDER BARE_REPOSITORY

In FOLDER it writes `port`, a line in `requests` for each request, and `opened-N.json` with what
opened pull request N. A test writes:
  N.json        fields that are laid over that pull request
  NAME.json     the answer to a path that ends in /NAME, such as reviews or check-runs
  fault         an HTTP status to answer everything with, or `hang`
  on-open       shell code, which runs once a pull request is open and before that is answered
"""

import json
import re
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

FOLDER, BARE = Path(sys.argv[1]), sys.argv[2]
PULLS = r"/repos/ada/shop/pulls|/api/v4/projects/ada%2Fshop/merge_requests"
branches = []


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
    ref = f"refs/{'pull' if is_github else 'merge-requests'}/{number}/head"
    git("update-ref", ref, "refs/heads/" + branches[number - 1])
    head = git("rev-parse", ref)
    if is_github:
        return {"number": number, "html_url": f"http://github.localhost/ada/shop/pull/{number}",
                "state": "open", "head": {"sha": head}, "merged_at": None, "merged_by": None,
                "merge_commit_sha": "f" * 40, **edits}
    return {"iid": number, "web_url": f"http://gitlab.localhost/ada/shop/-/merge_requests/{number}",
            "state": "opened", "sha": head, "merge_commit_sha": None, "squash_commit_sha": None,
            "head_pipeline": None, "source_project_id": 7, "target_project_id": 7, **edits}


def open_request(body, is_github):
    branch = body["head" if is_github else "source_branch"]
    if not git("rev-parse", "--quiet", "--verify", "refs/heads/" + branch):
        return 422, {"message": "Validation Failed"}
    branches.append(branch)
    number = len(branches)
    (FOLDER / f"opened-{number}.json").write_text(json.dumps(body))
    subprocess.run(["sh", "-c", read("on-open")])
    return 201, show(number, is_github)


def answer(url, body):
    is_github = url.path.startswith("/repos/")
    if re.fullmatch(PULLS, url.path):
        if body is not None:
            return open_request(body, is_github)
        query = parse_qs(url.query)
        wanted = query["head"][0].removeprefix("ada:") if is_github else query["source_branch"][0]
        numbers = [number for number, name in enumerate(branches, 1) if name == wanted]
        return 200, [show(number, is_github) for number in reversed(numbers)]
    if found := re.fullmatch(rf"(?:{PULLS})/(\d+)", url.path):
        return 200, show(int(found[1]), is_github)
    name = url.path.rsplit("/", 1)[1]
    if name in ("reviews", "reviewers", "check-runs", "status", "approvals"):
        return 200, json.loads(read(name + ".json") or ("[]" if "review" in name else "{}"))
    return 404, {"message": "Not Found"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        size = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.read_body(size)) if self.command == "POST" else None
        fault = read("fault")
        with open(FOLDER / "requests", "a") as log:
            print(self.command, self.path, fault, file=log)
        while read("fault") == "hang":
            time.sleep(0.05)
        if "dummy-token" not in str(self.headers):
            status, reply = 401, {"message": "Bad credentials"}
        elif fault.isdigit():
            status, reply = int(fault), {"message": "As the test wishes"}
        else:
            status, reply = answer(urlsplit(self.path), body)
        text = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_GET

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
