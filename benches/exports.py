#!/usr/bin/env python3
"""Time the print and tabletop exports over HTTP on one deck, in one run. README.md has the set-up.

It prints a line for each of three questions: how a PDF with backs, bleed and marks compares with Typst's PDF of the
fronts alone, what a copy adds to a PDF, and how long each image export takes for a pixel, beside the plain PNGs.
"""

import argparse
import json
import shutil
import statistics
import struct
from functools import partial
from pathlib import Path

from compare import run_peer, typst
from harness import HERE, Server, cold_render, deck_files, report, serving, zipped

IMAGE_EXPORTS = ["tts", "screentop", "playingcards", "foundry", "gamecrafter", "mpc", "drivethru"]
BACK = {
    "Children": [
        {"Type": "Rectangle", "FillColor": "radial-gradient(#3b5b8c, [[Ink]])"},
        {"Type": "Image", "Margin": 18, "Source": "coin.svg"},
    ]
}


def project(deck: Path, profile: str, keys: dict[str, object]) -> bytes:
    """The benchmark project, with these keys added to its Root."""
    files = deck_files(deck, profile)
    return zipped({**files, "cards.deck.json": json.dumps(json.loads(files["cards.deck.json"]) | keys)})


def pdf(binary: str, body: bytes) -> tuple[float, int]:
    seconds, job = cold_render(binary, body, "outputs=pdf")
    return seconds, sum(file["bytes"] for file in job["files"] if file["path"].endswith(".pdf"))


def duplex(binary: str, deck: Path, profile: str, runs: int) -> None:
    body = project(deck, profile, {"Back": BACK, "Pdf": {"Marks": "Crop", "Bleed": 2}})
    rounds = [(run_peer(partial(typst, deck, profile, "pdf")), pdf(binary, body)) for _ in range(runs)]
    peer, ours = (statistics.median(one[side][0] for one in rounds) for side in (0, 1))
    report(
        f"{profile} pdf with backs, bleed and marks",
        seconds={"typst": round(peer, 3), "deckpress": round(ours, 3)},
        speedup=round(peer / ours, 2),
        size_vs_typst=round(rounds[0][1][1] / rounds[0][0][1], 2),
    )


def copies(binary: str, deck: Path) -> None:
    one, many = (
        pdf(binary, project(deck, "illustrated", {"Back": BACK, "Filter": {"Number": "1"}, "Copies": count}))[1]
        for count in (1, 1001)
    )
    report("1000 more copies of one card", bytes_a_copy=round((many - one) / 1000, 1))


def pixels(server: Server, url: str) -> int:
    """From the header of a PNG or of a baseline JPEG."""
    head = server.fetch("GET", url, headers={"Range": "bytes=0-1023"})
    form, start = (">II", 16) if url.endswith("png") else (">HH", head.index(b"\xff\xc0") + 5)
    width, height = struct.unpack_from(form, head, start)
    return int(width * height)


def seconds_a_pixel(binary: str, body: bytes, kind: str) -> float:
    with serving(binary) as server:
        seconds, job = server.render(f"/render?outputs={kind}", body)
        images = [file["url"] for file in job["files"] if file["path"].endswith((".png", ".jpg"))]
        return seconds / sum(pixels(server, url) for url in images)


def image_exports(binary: str, deck: Path, profile: str, runs: int) -> None:
    body = project(deck, profile, {})
    rounds = [{kind: seconds_a_pixel(binary, body, kind) for kind in ["png", *IMAGE_EXPORTS]} for _ in range(runs)]
    cost = {kind: statistics.median(one[kind] for one in rounds) for kind in rounds[0]}
    report(
        f"{profile} image exports",
        png_ns_a_pixel=round(cost["png"] * 1e9, 2),
        time_a_pixel_vs_png={kind: round(cost[kind] / cost["png"], 2) for kind in IMAGE_EXPORTS},
    )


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
            duplex(args.deckpress, deck, profile, args.runs)
        copies(args.deckpress, deck)
    if args.only != "pdf":
        for profile in profiles:
            image_exports(args.deckpress, deck, profile, args.runs)


if __name__ == "__main__":
    main()
