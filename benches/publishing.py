#!/usr/bin/env python3
"""Time a trading card beside the illustrated card, and boards of hexes of several sizes."""

import argparse
import io
import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from harness import HERE, Files, deck_files, report
from make_deck import painting
from templates import medians

HEX_COUNTS = (500, 2000, 4000)


def encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind)
    return buffer.getvalue()


def trading(deck: Path) -> Files:
    """The illustrated deck's art and words, with KeepClear, a glossary, hyphens, a blended texture, slices and focus."""
    texture = painting(np.random.default_rng(1), 1488, 2079, 0.9).convert("L")
    banner = Image.new("RGBA", (240, 72))
    ImageDraw.Draw(banner).rounded_rectangle((0, 0, 239, 71), 12, "#5c2b1d", "#d9b45b", 4)
    return deck_files(deck, "illustrated") | {
        "cards.deck.json": (HERE / "trading.deck.json").read_bytes(),
        "texture.jpg": encoded(texture, "JPEG"),
        "banner.png": encoded(banner, "PNG"),
    }


def zoomed(files: Files) -> Files:
    """A third of these pictures are mostly cropped away, so that a PDF must encode them anew."""
    template = json.loads(files["cards.deck.json"])
    template["Children"][0]["Zoom"] = "{{= 1 + Cost / 20}}"
    return {**files, "cards.deck.json": json.dumps(template)}


def board(hexes: int) -> Files:
    """Its area grows with its cells, so that each is as large on every board."""
    side = round(14 * hexes**0.5)
    cell = [
        {"Type": "Polygon", "Sides": 6, "FillColor": "#ecd88a", "Stroke": 0.2},
        {"Type": "Text", "Source": "{{HexName}}", "FontSize": 7},
    ]
    grid = {"Type": "List", "Mode": "HexGrid", "Count": hexes, "Children": cell}
    return {"board.deck.json": json.dumps({"SizeMM": [side, side], "Padding": 5, "Children": [grid]})}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path, help="a folder written by make_deck.py")
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()

    decks = {"illustrated": deck_files(args.deck, "illustrated"), "trading": trading(args.deck)}
    decks["zoomed"] = zoomed(decks["trading"])
    for kind in ("png", "pdf"):
        seconds = medians(args.deckpress, decks, kind, args.runs)
        ratios = {name: round(one / seconds["illustrated"], 2) for name, one in seconds.items()}
        report(f"trading {kind}", seconds=seconds, of_illustrated=ratios)
    seconds = medians(args.deckpress, {str(hexes): board(hexes) for hexes in HEX_COUNTS}, "pdf", args.runs)
    report("hexes", seconds=seconds, microseconds_each={hexes: round(one / int(hexes) * 1e6) for hexes, one in seconds.items()})


if __name__ == "__main__":
    main()
