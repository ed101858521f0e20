"""Has a binary write a small store with a little of everything, for tests/frozen.rs to open ever after.

    python3 tests/frozen/write_store.py target/debug/policy-canvas tests/frozen/stores/migration-NUMBER

Run it once for each release that adds a migration. The folder gets the store's files, and notes.json with the tokens,
the ids, and what the binary answered on routes that are to stay as they are. The key and the tokens open nothing else.
"""

import contextlib
import http.cookiejar
import http.server
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

DOCUMENTS = Path(__file__).parent / "format-1"
PASSWORD = "a long pass phrase"
PARTS = [
    "accounts",
    "webhook",
    "versions",
    "open_changes",
    "canary",
    "settings",
    "instances",
    "decisions",
    "fleet",
    "settle",
]
ROLES = ["author", "reviewer", "admin", "operator", "agent"]


class Client:
    """A program if it has a token, and else a browser."""

    def __init__(self, url, token=None):
        self.url = url
        self.headers = {"Authorization": f"Bearer {token}"} if token else {"Origin": url}
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)

    def send(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, self.headers | {"Content-Type": "application/json"})
        try:
            with self.opener.open(request) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            sys.exit(f"{path}: {error.read().decode()}")

    def call(self, function, **arguments):
        return self.send(f"/fn/{function}", arguments)


class Receiver(http.server.BaseHTTPRequestHandler):
    """Takes the deliveries of a webhook."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()


def document(name, /, **replaced):
    return json.loads((DOCUMENTS / f"{name}.json").read_text(encoding="utf-8")) | replaced


class Story:
    def __init__(self, url, tokens):
        self.author, self.reviewer, self.admin, self.reader, self.agent = (Client(url, tokens[role]) for role in ROLES)
        self.operator = Client(url)
        self.operator.call("session/sign-in", name="operator", password=PASSWORD)
        self.notes = {"tokens": tokens, "answers": {}}

    def propose(self, proposed):
        return self.author.send("/api/v1/changes", {"document": proposed, "summary": f"For {proposed['key']}"})["id"]

    def approve(self, change):
        self.reviewer.send(f"/api/v1/changes/{change}/approve", {})
        return change

    def publish(self, proposed):
        self.admin.send(f"/api/v1/changes/{self.approve(self.propose(proposed))}/publish", {})

    def keep(self, path):
        self.notes["answers"][path] = self.reader.send(path)

    def accounts(self):
        former = self.admin.call("accounts/create", name="former", roles=["author"], password=PASSWORD)["id"]
        self.notes["tokens"]["disabled"] = self.admin.call("tokens/create", account=former, label="Disabled")
        self.admin.call("accounts/disable", id=former, disabled=True)
        self.notes["tokens"]["revoked"] = self.admin.call("tokens/create", account=1, label="Revoked")
        self.admin.call("tokens/revoke", id=len(self.notes["tokens"]))

    def webhook(self):
        """Its topic is one that the test never causes, since nobody will be at its address then."""
        receiver = http.server.HTTPServer(("127.0.0.1", 0), Receiver)
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{receiver.server_port}/"
        hook = self.admin.call("webhooks/save", id=None, url=url, topics=["review_requested"])
        self.notes["webhook"] = {"id": hook, "secret": self.admin.call("webhooks/secret", id=hook)}

    def versions(self):
        for name in ["policies/catalog", "policies/payments", "policies/sanctions", "policies/operators", "machine"]:
            self.publish(document(name))
        self.publish(document("policies/sanctions", lists={"barred": ["Nobody"]}))
        self.admin.call("versions/undo", key="sanctions", number=2, reason="The wrong list")
        self.publish(document("policies/sanctions", key="retired"))
        self.admin.call("versions/undo", key="retired", number=1, reason="Not needed")

    def open_changes(self):
        draft = self.author.call("drafts/create", source={"live": "finance/payments"})
        unfinished = document("policies/payments", name="Half built")
        unfinished["rules"][0]["when"] = {"field": "action.params.amount", "op": "at_most"}
        self.author.call("drafts/save", id=draft, document=unfinished, counter=0, attempt={"editor": 1, "number": 1})
        self.author.call("drafts/discard", id=self.author.call("drafts/create", source={"retirement": "operators"}))
        sent_back = self.propose(document("machine", name="Sent back"))
        self.reviewer.call("reviews/request-changes", id=sent_back, reason="Keep the name")
        in_review = self.propose(document("policies/operators", priority=60))
        comment = self.reviewer.call("reviews/comment", id=in_review, rule="only", text="Why 60? 为什么")
        self.author.call("reviews/resolve", id=comment["id"], resolved=True)
        approved = self.approve(self.propose(document("policies/sanctions", lists={"barred": ["Newly barred"]})))
        self.notes |= {"draft": draft, "sent_back": sent_back, "in_review": in_review, "approved": approved}

    def canary(self):
        self.notes["canary"] = self.approve(self.propose(document("policies/payments", priority=86)))
        self.admin.call("canary/start", id=self.notes["canary"], percent=10, field="user.id")

    def settings(self):
        seen = self.author.call("catalog/list")
        field = {"field": {"path": "order.total", "label": "Total", "type": "number"}, "group": "Order"}
        self.author.call("catalog/save", fields=[field], seen=seen)
        advisories = self.reviewer.call("advisories/get")
        advisories["entries"][0]["enabled"] = False
        self.reviewer.call("advisories/save", advisories=advisories)
        self.admin.call("settings/save", settings=self.admin.call("settings/get") | {"approvals_needed": 2})

    def instances(self):
        ids = [self.agent.send("/api/v1/instances", {"machine": "support/refund"})["id"] for _ in range(3)]
        for instance, event in zip(ids, ["note", "refund", "refund"], strict=True):
            for _ in range(2):
                body = {"event_id": "first", "event": event, "data": {"confidence": 0.9}}
                self.agent.send(f"/api/v1/instances/{instance}/events", body)
        self.operator.call("instances/send", id=ids[2], event="approve", data={}, counter=1)
        self.notes |= {"open": ids[0], "waiting": ids[1]}
        self.keep(f"/api/v1/instances/{ids[0]}")
        self.keep(f"/api/v1/instances/{ids[2]}")

    def pay(self, amount, options=""):
        request = {"action": {"name": "pay", "params": {"amount": amount, "to": "Shop"}}, "user": {"role": "clerk"}}
        return self.agent.send(f"/decide?token=true{options}", request)

    def decisions(self):
        done, begun, limited, yes, no = (self.pay(amount) for amount in [1, 2, 3, 500, 600])
        expired = self.pay(700, "&prompt_seconds=1")
        for decided in [done, begun]:
            self.agent.send("/api/v1/executions", {"token": decided["execution_token"]})
        self.agent.send(f"/api/v1/executions/{done['decision_id']}/result", {"status": "success", "external_id": "7"})
        for decided in [yes, no]:
            self.operator.call("prompts/answer", id=decided["prompt_id"], approve=decided is yes)
        plan = self.agent.send("/decide", {"plan_steps": [{"tool": "read", "params": {}}, {"tool": "wipe"}]})
        in_state = self.agent.send(f"/decide?instance={self.notes['open']}", {"action": {"name": "probe"}})
        time.sleep(1)
        for decided in [done, begun, limited, yes, no, expired, plan, in_state]:
            self.keep(f"/api/v1/decisions/{decided['decision_id']}")
        self.notes |= {"execution": begun["decision_id"], "prompt": self.pay(800, "&prompt_seconds=86400")["prompt_id"]}

    def fleet(self):
        labels = {"id": "agent-1", "version": "1.17.0"}
        self.agent.send("/status", {"labels": labels, "bundles": {"policy-canvas": {"active_revision": "9"}}})

    def settle(self):
        """Waits for what the server does in its own time: counting, shadows and deliveries."""
        time.sleep(7)
        if self.admin.call("webhooks/list")[0]["waiting"]:
            sys.exit("a delivery is still waiting")


def write(binary, data):
    def run(*arguments):
        command = [binary, *arguments, "--data", data]
        return subprocess.run(command, input=PASSWORD, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()

    for role in ROLES:
        run("user", "add", role, "--role", role, "--password-stdin")
    tokens = {role: run("token", "add", role) for role in ROLES}
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            story = Story(server.stdout.readline().split()[-1], tokens)
            for part in PARTS:
                getattr(story, part)()
            return story.notes
        finally:
            server.terminate()


def main(binary, out):
    with tempfile.TemporaryDirectory() as data:
        notes = write(binary, data)
        with contextlib.closing(sqlite3.connect(Path(data) / "policy-canvas.db")) as database:
            database.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM")
        shutil.copytree(data, out)
    (Path(out) / "notes.json").write_text(json.dumps(notes, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
