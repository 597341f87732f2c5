#!/usr/bin/env python3
"""A scripted Agent Client Protocol agent. It copies all that it is sent to standard error.

Its argument is a JSON object that gives the steps for each method. A step is one of:

    "LINE"                 print this, be it no JSON
    {"update": {...}}      send a session update
    {"ask": {...}}         ask permission for this tool call, and await the answer
    {"await": true}        await a message
    {"run": [WORD, ...]}   run this with the prompt as its input, and say its output
    {"exit": STATUS}
    {"result": ...} or {"error": ...}   answer; without either the usual answer follows
"""

import json
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

USUAL: Json = {
    "initialize": {
        "protocolVersion": 1,
        "agentCapabilities": {"loadSession": True},
        "agentInfo": {"name": "scripted", "version": "1.2"},
    },
    "session/new": {"sessionId": "s1"},
    "session/prompt": {"stopReason": "end_turn"},
}
OPTIONS = [{"optionId": kind, "kind": kind}
           for kind in ("allow_always", "allow_once", "reject_once")]  # fmt: skip


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def receive() -> Json:
    line = sys.stdin.readline()
    if not line:
        sys.exit(0)
    print(line, end="", file=sys.stderr, flush=True)
    return dict(json.loads(line))


def update(fields: Json) -> None:
    send(method="session/update", params={"sessionId": "s1", "update": fields})


def take_step(step: Json, request: Json) -> None:
    if "update" in step:
        update(step["update"])
    if "ask" in step:
        call = {"toolCallId": "t", **step["ask"]}
        send(id=0, method="session/request_permission",
             params={"toolCall": call, "options": OPTIONS})  # fmt: skip
    if "ask" in step or "await" in step:
        receive()
    if "run" in step:
        prompt = request["params"]["prompt"][0]["text"]
        said = subprocess.run(step["run"], input=prompt, text=True, stdout=subprocess.PIPE).stdout
        update({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": said}})
    if "exit" in step:
        sys.exit(step["exit"])


def answer(request: Json, steps: list[Any]) -> None:
    for step in steps:
        if isinstance(step, str):
            print(step, flush=True)
        elif "result" in step or "error" in step:
            return send(id=request["id"], **step)
        else:
            take_step(step, request)
    send(id=request["id"], result=USUAL.get(request["method"], {}))


def main() -> None:
    script = json.loads(sys.argv[1])
    while True:
        message = receive()
        if "id" in message and "method" in message:
            answer(message, script.get(message["method"], []))


if __name__ == "__main__":
    main()
