#!/usr/bin/env python3
"""Load a new server with rolls and actions, and print each rate beside its baseline from the same run.

    ./play.py --deckpress target/release/deckpress

The load comes from one thread over kept connections, and shares the machine with the server.
"""

import argparse
import json
import selectors
import socket
import statistics
import time
import urllib.error
from contextlib import ExitStack
from dataclasses import dataclass

from harness import ZIP, Server, report, serving, zipped

CLIENTS = 64
LONG_LEDGER = 100_000
COUNTER = {
    "id": "counter",
    "attributes": {"count": {"type": "number"}},
    "derived": {"even": "count % 2 == 0"},
    "actions": {
        "add": {
            "inputs": {"amount": {"type": "number"}},
            "require": [{"that": "amount > 0"}],
            "set": {"count": "count + amount"},
            "log": "The count is {{element.attributes.count}}",
        }
    },
}
LARGE_DECK = {
    "Rows": [{"Number": "*[1..50000]"}],
    "Children": [
        {"Type": "Rectangle", "FillColor": "linear-gradient(navy, orange)"},
        {"Type": "Text", "Source": "Card {{Number}}", "FontSize": 30, "Color": "white"},
    ],
}


@dataclass
class Load:
    seconds: float
    latencies: list[float]

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def show(self, case: str, baseline: "Load | None" = None) -> None:
        p99_ms = round(statistics.quantiles(self.latencies, n=100)[-1] * 1000, 1)
        ratio = {"ratio": round(self.rate / baseline.rate, 2)} if baseline else {}
        report(case, clients=CLIENTS, per_second=round(self.rate), p99_ms=p99_ms, **ratio)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def message(method: str, path: str, body: object = None, token: str = "") -> bytes:
    data = "" if body is None else json.dumps(body)
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost"]
    lines += ["Content-Type: application/json", f"Content-Length: {len(data)}"] if data else []
    lines += [f"Authorization: Bearer {token}"] if token else []
    return "\r\n".join([*lines, "", data]).encode()


def load(server: Server, messages: list[bytes], seconds: float = float("inf"), count: float = float("inf")) -> Load:
    """Each client sends its message again as soon as it has the answer, until the time or the count is reached."""
    latencies: list[float] = []
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        links = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port))) for _ in messages]
        start = time.perf_counter()
        for link, request in zip(links, messages, strict=True):
            selector.register(link, selectors.EVENT_READ, [request, time.perf_counter()])
            link.sendall(request)
        while selector.get_map():
            for key, _ in selector.select():
                assert isinstance(key.fileobj, socket.socket)
                read_answer(key.fileobj)
                now = time.perf_counter()
                latencies.append(now - key.data[1])
                if now - start < seconds and len(latencies) < count:
                    key.data[1] = now
                    key.fileobj.sendall(key.data[0])
                else:
                    selector.unregister(key.fileobj)
    return Load(time.perf_counter() - start, latencies)


def read_answer(link: socket.socket) -> None:
    head, _, body = link.recv(65536).partition(b"\r\n\r\n")
    if not head.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"the server answered {head + body!r}")
    length = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
    if len(body) < length:
        link.recv(length - len(body), socket.MSG_WAITALL)


def project(framework: object) -> bytes:
    return zipped({"frameworks/counter.json": json.dumps(framework)})


def seat_clients(server: Server) -> tuple[list[bytes], str, str]:
    """One campaign in which each client is a player with an element: their messages, its path and the GM's token."""
    server.call("PUT", "/projects/counters", project(COUNTER), ZIP)
    campaign = server.call("POST", "/campaigns", {"project": "counters"})
    table, messages = f"/campaigns/{campaign['id']}", []
    for number in range(CLIENTS):
        token = server.call("POST", f"{table}/players", {"name": f"Player {number}"}, bearer(campaign["token"]))["token"]
        element = server.call("POST", f"{table}/elements", {"framework": "counter"}, bearer(token))["id"]
        path = f"{table}/elements/{element}/actions/add"
        messages.append(message("POST", path, {"inputs": {"amount": 1}}, token))
    return messages, table, campaign["token"]


def slowest_refusal(server: Server) -> float:
    """The seconds that it takes, at worst, to refuse a formula or an expression that would have no end."""
    formulas = ["1d1!", "10000d2!", "10000d1000000rr>=2", "(" * 100_000, "1+" * 100_000]
    expressions = ["loop { }", "(" * 999 + "1" + ")" * 999, "1 + " * 100_000, "[1].pad(999999999, 1)"]
    requests: list[tuple[str, str, object]] = [("POST", "/roll", {"formula": formula}) for formula in formulas]
    requests += [("PUT", "/projects/endless", project(COUNTER | {"derived": {"x": text}})) for text in expressions]
    slowest = 0.0
    for method, path, body in requests:
        start = time.perf_counter()
        try:
            server.call(method, path, body, ZIP if isinstance(body, bytes) else None)
        except urllib.error.HTTPError as refusal:
            if refusal.code != 422:
                raise
            slowest = max(slowest, time.perf_counter() - start)
        else:
            raise RuntimeError(f"{body!r:.60} was not refused")
    return slowest


def measure(server: Server, seconds: float) -> None:
    health = load(server, [message("GET", "/health")] * CLIENTS, seconds)
    health.show("/health")
    roll = message("POST", "/roll", {"formula": "4d6kh3+2"})
    load(server, [roll] * CLIENTS, seconds).show("/roll, against /health", health)

    actions, table, token = seat_clients(server)
    fresh = load(server, actions, seconds)
    fresh.show("actions")
    filling = load(server, actions, count=LONG_LEDGER - len(fresh.latencies))
    long = load(server, actions, seconds)
    long.show(f"actions after {LONG_LEDGER:,} entries, against actions", fresh)

    job = f"/jobs/{server.call('POST', '/render?outputs=png', LARGE_DECK)['id']}"
    while (state := server.call("GET", job))["status"] in ("queued", "running") and not state["progress"]["done"]:
        time.sleep(0.05)
    busy = load(server, actions, seconds)
    if server.call("GET", job)["status"] != "running":
        raise RuntimeError("the render did not last as long as the load")
    busy.show("actions during a large render, against actions", fresh)

    server.call("POST", f"{job}/cancel")
    elements = server.call("GET", f"{table}/elements", headers=bearer(token))["elements"]
    answered = sum(len(run.latencies) for run in (fresh, filling, long, busy))
    if sum(element["attributes"]["count"] for element in elements) != answered:
        raise RuntimeError("the counters do not add up to the actions that were answered")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--deckpress", required=True, help="an optimised build")
    parser.add_argument("--seconds", type=float, default=3, help="the length of each measurement")
    arguments = parser.parse_args()
    with serving(arguments.deckpress) as server:
        report("slowest refusal of an endless rule", ms=round(slowest_refusal(server) * 1000, 1))
        measure(server, arguments.seconds)


if __name__ == "__main__":
    main()
