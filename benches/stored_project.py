#!/usr/bin/env python3
"""Time what a designer waits for after the first render of a stored project, and how the server copes under load."""

import argparse
import base64
import hmac
import json
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from compare import project_zip

EDITS = 10
HOOK_CALLS = 100
ZIP = {"Content-Type": "application/zip"}


@dataclass
class Server:
    url: str
    pid: int

    def fetch(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        with urllib.request.urlopen(urllib.request.Request(self.url + path, body, headers or {}, method=method)) as answer:
            return bytes(answer.read())

    def call(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Any:
        return json.loads(self.fetch(method, path, body, headers))

    def hook(self, project: str, secret: str, call_id: str) -> Any:
        key, now = base64.b64decode(secret.removeprefix("whsec_")), str(int(time.time()))
        signature = base64.b64encode(hmac.digest(key, f"{call_id}.{now}.{{}}".encode(), "sha256")).decode()
        headers = {"webhook-id": call_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}
        return self.call("POST", f"/hooks/{project}", b"{}", headers)

    def memory_mb(self, field: str) -> int:
        """`VmRSS` or its peak, `VmHWM`, as Linux reports them. 0 on other systems."""
        status = Path(f"/proc/{self.pid}/status")
        return round(int(status.read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6) if status.exists() else 0

    def render(self) -> tuple[float, Any]:
        start = time.perf_counter()
        job = self.call("POST", "/projects/bench/render?wait=300")
        if job["status"] != "succeeded":
            raise SystemExit(f"the job did not succeed: {job}")
        return time.perf_counter() - start, job

    def edit(self, sheet: list[str], row: int, mark: str) -> None:
        """Puts `mark` in front of that card's name."""
        sheet[row] = sheet[row].replace(",", f",{mark} ", 1)
        self.call("PUT", "/projects/bench/files/cards.csv", "\n".join(sheet).encode())


@contextmanager
def serving(binary: str, data: str) -> Iterator[Server]:
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split()[-1], process.pid)
        finally:
            process.terminate()


def settled_size(data: str) -> int:
    """The store's size, once the server has fallen quiet and emptied its log."""
    while (Path(data) / "deckpress.db-wal").stat().st_size:
        time.sleep(0.1)
    return (Path(data) / "deckpress.db").stat().st_size


def edits(server: Server, data: str, sheet: list[str]) -> dict[str, object]:
    stored = settled_size(data)
    cold, _ = server.render()
    after_cold = settled_size(data)
    edited = []
    for row in range(1, EDITS + 1):
        server.edit(sheet, row, "New")
        edited.append(server.render())
    after_edits = settled_size(data)
    unchanged = [server.render() for _ in range(5)]
    line: dict[str, object] = {"case": "edits", "cold_seconds": round(cold, 3)}
    for name, runs in (("one_cell", edited), ("no_change", unchanged)):
        seconds = statistics.median(seconds for seconds, _ in runs)
        faces = max(job["stats"]["rendered"] for _, job in runs)
        line[name] = {"seconds": round(seconds, 3), "of_cold": round(seconds / cold, 3), "faces_rendered": faces}
    waits = [datetime.fromisoformat(job["started_at"]) - datetime.fromisoformat(job["created_at"]) for _, job in edited]
    return line | {
        "store_growth_of_cold": round((after_edits - after_cold) / (after_cold - stored), 3),
        "longest_start_ms": max(waits).total_seconds() * 1000,
    }


def burst(server: Server, sheet: list[str]) -> dict[str, object]:
    secret = server.call("PUT", "/projects/bench/webhook")["secret"]
    start = time.perf_counter()

    def call(number: int) -> str:
        time.sleep(max(0.0, start + number / HOOK_CALLS - time.perf_counter()))
        if number == HOOK_CALLS - 1:
            server.edit(sheet, 1, "Last")
        return str(server.hook("bench", secret, f"msg_{number}")["id"])

    with ThreadPoolExecutor(8) as callers:
        jobs = list(callers.map(call, range(HOOK_CALLS)))
    seconds = time.perf_counter() - start
    server.call("GET", f"/jobs/{jobs[-1]}?wait=300")
    name = server.call("GET", "/projects/bench/latest/items.json")["items"][0]["name"]
    return {"case": "hooks", "seconds": round(seconds, 2), "renders": len(set(jobs)), "has_last_edit": name.startswith("Last")}


def under_load(server: Server, body: bytes) -> dict[str, object]:
    """A large job runs while small requests are timed."""
    job = server.call("POST", "/render?outputs=png", body, ZIP)
    health, small = [], []
    while server.call("GET", f"/jobs/{job['id']}?wait=0.1")["finished_at"] is None:
        start = time.perf_counter()
        server.call("GET", "/health")
        health.append(time.perf_counter() - start)
        if len(health) % 10 == 1:
            card = json.dumps({"Children": [{"Type": "Text", "Source": str(start)}]}).encode()
            start = time.perf_counter()
            server.call("POST", "/render?wait=300", card, {"Content-Type": "application/json"})
            small.append(time.perf_counter() - start)
    job = server.call("GET", f"/jobs/{job['id']}")
    return {
        "case": "under load",
        "status": job["status"],
        "cards": job["stats"]["items"],
        "slowest_health_ms": round(max(health, default=0) * 1000, 1),
        "slowest_one_card_job_ms": round(max(small, default=0) * 1000, 1),
        "peak_memory_mb": server.memory_mb("VmHWM"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path, help="a folder written by make_deck.py")
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--only", choices=["edits", "load"], help="run one of the two parts")
    args = parser.parse_args()
    body = project_zip(args.deck, "illustrated")
    if args.only != "load":
        sheet = (args.deck / "cards.csv").read_text(encoding="utf-8").splitlines()
        with tempfile.TemporaryDirectory() as data, serving(args.deckpress, data) as server:
            server.call("PUT", "/projects/bench", body, ZIP)
            print(json.dumps(edits(server, data, sheet)), flush=True)
            print(json.dumps(burst(server, sheet)), flush=True)
    if args.only != "edits":
        with tempfile.TemporaryDirectory() as data, serving(args.deckpress, data) as server:
            print(json.dumps(under_load(server, body)), flush=True)


if __name__ == "__main__":
    main()
