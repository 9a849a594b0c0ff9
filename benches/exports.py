#!/usr/bin/env python3
"""Time the print and tabletop exports over HTTP on one deck, in one run. README.md has the set-up.

It prints a line for each of three questions: how a PDF with backs, bleed and marks compares with Typst's PDF of the
fronts alone, what a copy adds to a PDF, and how long each image export takes for a pixel, beside the plain PNGs.
"""

import argparse
import io
import json
import shutil
import socket
import statistics
import struct
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from compare import HERE, project_zip, run_peer, typst

IMAGE_EXPORTS = ["tts", "screentop", "playingcards", "foundry", "gamecrafter", "mpc", "drivethru"]
BACK = {
    "Children": [
        {"Type": "Rectangle", "FillColor": "radial-gradient(#3b5b8c, [[Ink]])"},
        {"Type": "Image", "Margin": 18, "Source": "coin.svg"},
    ]
}


@dataclass
class Job:
    seconds: float
    pdf_bytes: int
    pixels: int


def with_keys(body: bytes, keys: dict[str, object]) -> bytes:
    """The same project, with these keys added to its Root."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as source, zipfile.ZipFile(buffer, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, json.dumps(json.loads(data) | keys) if name.endswith(".deck.json") else data)
    return buffer.getvalue()


@contextmanager
def server(binary: str) -> Iterator[str]:
    """A new server with an empty store."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as data:
        command = [binary, "serve", "--listen", address, "--data", data]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            for _ in range(200):
                try:
                    urllib.request.urlopen(f"http://{address}/health").close()
                    break
                except urllib.error.URLError:
                    time.sleep(0.05)
            yield f"http://{address}"
        finally:
            process.terminate()
            process.wait()


def pixels(url: str) -> int:
    """From the header of a PNG or of a baseline JPEG."""
    with urllib.request.urlopen(urllib.request.Request(url, headers={"Range": "bytes=0-1023"})) as answer:
        head = answer.read()
    sides = (
        struct.unpack_from(">II", head, 16)
        if url.endswith("png")
        else struct.unpack_from(">HH", head, head.index(b"\xff\xc0") + 5)
    )
    return int(sides[0] * sides[1])


def render(binary: str, body: bytes, kind: str) -> Job:
    with server(binary) as base:
        request = urllib.request.Request(
            f"{base}/render?outputs={kind}&wait=300", body, {"Content-Type": "application/zip"}
        )
        start = time.perf_counter()
        job = json.load(urllib.request.urlopen(request))
        seconds = time.perf_counter() - start
        if job["status"] != "succeeded":
            raise SystemExit(f"the job did not succeed: {job}")
        images = [base + file["url"] for file in job["files"] if file["path"].endswith((".png", ".jpg"))]
        pdf_bytes = sum(file["bytes"] for file in job["files"] if file["path"].endswith(".pdf"))
        return Job(seconds, pdf_bytes, sum(map(pixels, images)))


def duplex(binary: str, deck: Path, profile: str, runs: int) -> dict[str, object]:
    body = with_keys(project_zip(deck, profile), {"Back": BACK, "Pdf": {"Marks": "Crop", "Bleed": 2}})
    rounds = [(run_peer(partial(typst, deck, profile, "pdf")), render(binary, body, "pdf")) for _ in range(runs)]
    peer = statistics.median(seconds for (seconds, _), _ in rounds)
    ours = statistics.median(job.seconds for _, job in rounds)
    (_, peer_bytes), job = rounds[0]
    return {
        "case": f"{profile} pdf with backs, bleed and marks",
        "seconds": {"typst": round(peer, 3), "deckpress": round(ours, 3)},
        "speedup": round(peer / ours, 2),
        "size_vs_typst": round(job.pdf_bytes / peer_bytes, 2),
    }


def copies(binary: str, deck: Path) -> dict[str, object]:
    body = project_zip(deck, "illustrated")
    one, many = (
        render(binary, with_keys(body, {"Back": BACK, "Filter": {"Number": "1"}, "Copies": count}), "pdf").pdf_bytes
        for count in (1, 1001)
    )
    return {"case": "1000 more copies of one card", "bytes_a_copy": round((many - one) / 1000, 1)}


def image_exports(binary: str, deck: Path, profile: str, runs: int) -> dict[str, object]:
    body = project_zip(deck, profile)
    rounds = [{kind: render(binary, body, kind) for kind in ["png", *IMAGE_EXPORTS]} for _ in range(runs)]
    cost = {kind: statistics.median(one[kind].seconds / one[kind].pixels for one in rounds) for kind in rounds[0]}
    return {
        "case": f"{profile} image exports",
        "png_ns_a_pixel": round(cost["png"] * 1e9, 2),
        "time_a_pixel_vs_png": {kind: round(cost[kind] / cost["png"], 2) for kind in IMAGE_EXPORTS},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path, help="a folder written by make_deck.py")
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["pdf", "images"])
    parser.add_argument("--profile", choices=["illustrated", "prototype"])
    args = parser.parse_args()
    deck = args.deck.resolve()
    profiles = [args.profile] if args.profile else ["illustrated", "prototype"]
    if args.only != "images":
        shutil.copyfile(HERE / "peer_typst.typ", deck / "peer_typst.typ")
        for profile in profiles:
            print(json.dumps(duplex(args.deckpress, deck, profile, args.runs)), flush=True)
        print(json.dumps(copies(args.deckpress, deck)), flush=True)
    if args.only != "pdf":
        for profile in profiles:
            print(json.dumps(image_exports(args.deckpress, deck, profile, args.runs)), flush=True)


if __name__ == "__main__":
    main()
