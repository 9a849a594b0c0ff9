#!/usr/bin/env python3
"""Keep a server busy with many clients, kill it at random moments, and check that all it acknowledged is whole."""

import argparse
import http.client
import json
import os
import random
import signal
import sqlite3
import tempfile
import threading
import time
import urllib.error
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness import ZIP, Server, report, serving, zipped
from stored_project import call_hook

TEMPLATE = json.dumps({"SheetFile": "cards.csv", "OutputDPI": 72, "Children": [{"Type": "Text", "Source": "{{Name}}"}]})
FILES = 200
JOBS_KEPT = 2000
COUNTER = {"id": "counter", "attributes": {"n": {"type": "number", "default": 0}}, "actions": {"add": {"set": {"n": "n + 1"}}}}


@dataclass
class Promises:
    """What the server has acknowledged. A file is known by the seed of its bytes."""

    secret: str
    counter: str
    player: dict[str, str]
    jobs: list[str] = field(default_factory=list)
    files: list[int] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)


def game(rng: random.Random) -> bytes:
    """Names recur, so that jobs reuse faces of which others are being collected."""
    sheet = "\n".join(["Name", *(f"Card {rng.randrange(500)}" for _ in range(rng.randint(1, 9)))])
    files = {"cards.deck.json": TEMPLATE, "cards.csv": sheet, "frameworks/counter.json": json.dumps(COUNTER)}
    return zipped({**files, "unused.bin": rng.randbytes(rng.randrange(500_000))})


def set_up(server: Server, rng: random.Random) -> Promises:
    server.call("PUT", "/projects/game", game(rng), ZIP)
    campaign = server.call("POST", "/campaigns", {"project": "game"})
    elements, player = f"/campaigns/{campaign['id']}/elements", {"Authorization": f"Bearer {campaign['token']}"}
    counter = server.call("POST", elements, {"framework": "counter"}, player)["id"]
    return Promises(server.call("PUT", "/projects/game/webhook")["secret"], f"{elements}/{counter}", player)


def file_bytes(seed: int) -> bytes:
    return random.Random(seed).randbytes(seed % 100_000)


def check_job(server: Server, job_id: str) -> None:
    job = server.call("GET", f"/jobs/{job_id}?wait=300")
    if job["status"] != "succeeded":
        # Being cut off three times is the one excuse.
        assert [fault["code"] for fault in job["diagnostics"]] == ["JOB_INTERRUPTED"], job
    endings = {"png": b"IEND\xaeB`\x82", "pdf": b"%%EOF", "json": b"}"}
    for file in job["files"]:
        content = server.fetch("GET", file["url"])
        assert len(content) == file["bytes"] and content.rstrip().endswith(endings[file["path"].split(".")[-1]]), file


def act(server: Server, promises: Promises, rng: random.Random) -> str:
    kind = rng.choice(["render", "render and delete", "file", "hook", "preview", "action", "roll"])
    if kind.startswith("render"):
        job = server.call("POST", "/render", game(rng), ZIP)["id"]
        is_kept = kind == "render" and len(promises.jobs) < JOBS_KEPT
        if is_kept:
            promises.jobs.append(job)
        check_job(server, job)
        if not is_kept:
            server.fetch("DELETE", f"/jobs/{job}")
    elif kind == "file":
        seed = rng.randrange(FILES) * 7919
        server.call("PUT", f"/projects/game/files/{seed}.bin", file_bytes(seed))
        promises.files.append(seed)
    elif kind == "hook":
        promises.jobs.append(call_hook(server, "game", promises.secret, f"msg_{rng.random()}")["id"])
    elif kind == "preview":
        server.fetch("POST", "/projects/game/preview")
    elif kind == "action":
        promises.counts.append(server.call("POST", f"{promises.counter}/actions/add", {}, promises.player)["attributes"]["n"])
    else:
        server.call("POST", "/roll", {"formula": "4d6kh3"})
    return kind


@contextmanager
def clients(server: Server, promises: Promises, count: int, rng: random.Random) -> Iterator[threading.Event]:
    """Runs them until the block ends. A broken connection is a fault unless the event has been set first."""
    stop = threading.Event()

    def client(own: random.Random) -> None:
        while not stop.is_set():
            try:
                promises.requests.append(act(server, promises, own))
            except urllib.error.HTTPError as refusal:
                raise AssertionError(refusal.read()) from refusal
            except (OSError, http.client.HTTPException, json.JSONDecodeError):
                if not stop.is_set():
                    raise

    with ThreadPoolExecutor(count) as pool:
        running = [pool.submit(client, random.Random(rng.random())) for _ in range(count)]
        try:
            yield stop
        finally:
            stop.set()
        for one in running:
            one.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=600, help="of 64 clients with no kill")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    os.environ["DECKPRESS_STORE__COLLECT_SECONDS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        with serving(args.deckpress, data) as server:
            promises = set_up(server, rng)
        starts, memory = [], []
        for _ in range(args.kills):
            start = time.perf_counter()
            with serving(args.deckpress, data) as server, clients(server, promises, 6, rng) as stop:
                starts.append(time.perf_counter() - start)
                time.sleep(rng.uniform(0, 1.5))
                stop.set()
                os.kill(server.pid, signal.SIGKILL)
        with serving(args.deckpress, data) as server:
            with clients(server, promises, 64, rng):
                for _ in range(5):
                    time.sleep(args.seconds / 5)
                    memory.append(server.memory_mb("VmRSS"))
            for job in set(promises.jobs):
                check_job(server, job)
            for seed in set(promises.files):
                assert server.fetch("GET", f"/projects/game/files/{seed}.bin") == file_bytes(seed), seed
            # An action that was acknowledged and then lost would give its count out a second time.
            count = server.call("GET", promises.counter, None, promises.player)["attributes"]["n"]
            assert len(set(promises.counts)) == len(promises.counts) and count >= max(promises.counts)
            given_up = len(server.call("GET", "/jobs?status=failed&limit=1000")["jobs"])
        with closing(sqlite3.connect(data / "deckpress.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    slowest = round(max(starts, default=0), 2)
    report("kills", rounds=args.kills, slowest_start_seconds=slowest, jobs_given_up=given_up)
    report("64 clients", seconds=args.seconds, memory_mb=memory, requests_of_both=Counter(promises.requests))


if __name__ == "__main__":
    main()
