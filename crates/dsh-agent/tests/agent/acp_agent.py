"""An ACP agent whose prompt is Python, which it runs with the helpers below."""

import json
import os
import sys

TRAITS = json.loads(os.environ.get("TRAITS", "{}"))
state = {"model": "lab/small", "history": []}
log = os.path.expanduser("~/.local/state/fake/log.json")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(what, **fields):
    send(method="session/update", params={"sessionId": "s/1", "update": {"sessionUpdate": what, **fields}})


def say(text):
    update("agent_message_chunk", content={"type": "text", "text": text})


def ask(method, **params):
    send(id="q", method=method, params=params)
    return json.loads(sys.stdin.readline())


def may(kind):
    kinds = ["reject_once", "allow_always", "allow_once"]
    options = [{"optionId": name, "kind": name} for name in kinds]
    answer = ask("session/request_permission", toolCall={"toolCallId": kind, "kind": kind}, options=options)
    return answer["result"]["outcome"]["optionId"]


def tried(action):
    try:
        action()
        return "yes"
    except OSError:
        return "no"


def can_read(path):
    return tried(lambda: open(os.path.expanduser(path)).read())


def can_write(path):
    return tried(lambda: open(os.path.expanduser(path), "w").write("changed"))


def options():
    models = [{"group": "g", "options": [{"value": name, "name": name} for name in ["lab/small", "lab/large"]]}]
    return {"configOptions": [{"id": "m", "category": "model", "currentValue": state["model"], "options": models}]}


def answer(method, params):
    if method == "initialize":
        can = {"loadSession": TRAITS.get("loads", False)}
        return {"protocolVersion": 1, "agentCapabilities": can, "agentInfo": {"name": TRAITS.get("name", "fake")}}
    if method == "session/load":
        with open(log) as file:
            state["history"] = json.load(file)
        say("an earlier turn, replayed")
    if method == "session/set_config_option":
        state["model"] = params["value"]
    if method != "session/prompt":
        return {"sessionId": "s/1", **options()}
    prompt = params["prompt"][0]["text"]
    if prompt.startswith("That call is not allowed"):
        prompt = "say('Without it, then.')"
    scope = {**globals(), "prompt": prompt, "stop": "end_turn"}
    exec(prompt.rsplit("\n\n", 1)[-1], scope)  # noqa: S102
    if TRAITS.get("loads"):
        os.makedirs(os.path.dirname(log), exist_ok=True)
        with open(log, "w") as file:
            json.dump([*state["history"], prompt], file)
    return {"stopReason": scope["stop"], "usage": {"inputTokens": 7, "outputTokens": 7}}


print("Starting {fake} agent", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and "method" in request:
        try:
            send(id=request["id"], result=answer(request["method"], request["params"]))
        except RuntimeError as error:
            send(id=request["id"], error={"code": -32603, "message": str(error)})
