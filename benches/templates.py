#!/usr/bin/env python3
"""Time the template languages over HTTP: a deck heavy in structure, previews, and the benchmark card as an SVG template."""

import argparse
import csv
import io
import json
import random
import re
import statistics
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness import HERE, ZIP, Files, cold_render, deck_files, project_zip, report, serving, zipped

CHIP = {"Type": "Rectangle", "Params": {"Word": ""}, "CornerRadius": 1, "Mode": "Row", "Padding": 0.5, "Spacing": 1}
HEAVY = {
    "SheetFile": "cards.csv",
    "Lookups": [{"Name": "Words", "SheetFile": "words.csv"}],
    "Components": {
        "Pips": {"Type": "List", "Mode": "Row", "Width": 12, "Children": [{"Type": "Circle", "Width": 2, "FillColor": "white"}]},
        "Chip": CHIP
        | {
            "FillColor": "{{{Words:Word=[[Word]]:Color}}}",
            "Children": [
                {"Type": "Pips", "Count": "{{{Words:Word=[[[Word]]]:Level}}}"},
                {"Type": "Text", "Source": "**[[[Word]]]** {{{Words:Word=[[[Word]]]:Text}}}", "FontSize": 7, "Color": "white"},
            ],
        },
    },
    "Mode": "Column",
    "Padding": 3,
    "Children": [
        {"Type": "Text", "Source": "{{Name}}", "Cases": [{"Condition": "{{Name}} contains 7", "Color": "red"}]},
        {
            "Type": "List",
            "Source": "{{Words}}",
            "Spacing": 1,
            "Children": [{"Type": "Chip", "Word": "{{ListValue}}", "Height": 8}],
        },
    ],
}
GROUNDS = {
    "illustrated": '<rect id="art" x="4" y="12" width="55" height="36"/>'
    '<image href="frame.png" width="63" height="88" preserveAspectRatio="none"/>',
    "prototype": '<rect width="63" height="88"/><rect x="2" y="2" width="59" height="84" fill="#e9dcc0"/>'
    '<rect x="4" y="12" width="55" height="36" rx="2" fill="url(#fade)"/>',
}


def sheet(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def heavy(cards: int, words: int) -> Files:
    pick = random.Random(1)
    table = [[f"w{n}", f"#{pick.randrange(0x800000):06x}", pick.randint(1, 5), f"Gain {n} coins."] for n in range(words)]
    rows = [[f"Card {n}", ", ".join(f"w{pick.randrange(words)}" for _ in range(8))] for n in range(cards)]
    return {
        "cards.deck.json": json.dumps(HEAVY),
        "cards.csv": sheet([["Name", "Words"], *rows]),
        "words.csv": sheet([["Word", "Color", "Level", "Text"], *table]),
    }


def as_svg(deck: Path, profile: str, unused_bytes: int = 0, rounds: int = 1) -> Files:
    files: dict[str, bytes | str] = dict(deck_files(deck, profile))
    del files["cards.deck.json"]
    art, column = ("art=~m!", "Art") if profile == "illustrated" else ("top[stop-color]", "Color")
    rows = [["card_bbox", art, "badge[fill]", "cost", "name", "type", "[fill]", "rules", "flavor", "stats", "number"]]
    for row in list(csv.DictReader((deck / "cards.csv").read_text(encoding="utf-8").splitlines())) * rounds:
        rules = re.sub(r"\*\*(.+?)\*\*", r":TB(\1)", row["Rules"])
        texts = [row[name] for name in (column, "Color", "Cost", "Name", "Type", "Color")]
        rows.append(["", *texts, rules, row["Flavor"], f"{row['Attack']} / {row['Health']}", f"#{len(rows):03}"])
    pick = random.Random(1)
    curves = (" ".join(f"{pick.uniform(0, 99):.2f}" for _ in range(62)) for _ in range(unused_bytes // 400))
    library = "".join(f'<path id="unused{n}" d="M0 0L{points}"/>' for n, points in enumerate(curves))
    drawing = (HERE / "card.svg").read_text().replace("<!-- GROUND -->", GROUNDS[profile]).replace("<!-- LIBRARY -->", library)
    return files | {"cards.svg": drawing, "cards.csv": sheet(rows)}


def medians(binary: str, projects: Mapping[str, Files], kind: str, runs: int) -> dict[str, float]:
    bodies = {name: zipped(files) for name, files in projects.items()}
    rounds = [
        {name: cold_render(binary, body, f"outputs={kind}&strict=true")[0] for name, body in bodies.items()} for _ in range(runs)
    ]
    return {name: round(statistics.median(one[name] for one in rounds), 3) for name in bodies}


def preview_ms(binary: str, deck: Path, profile: str) -> float:
    """Of cards that have not been shown yet, once one has."""
    with serving(binary) as server:
        server.call("PUT", "/projects/bench", project_zip(deck, profile), ZIP)
        times = []
        for item in range(1, 22):
            start = time.perf_counter()
            server.fetch("POST", f"/projects/bench/preview?item={item}")
            times.append(time.perf_counter() - start)
    return round(statistics.median(times[1:]) * 1000, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path, help="a folder written by make_deck.py")
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    binary, deck = args.deckpress, args.deck

    sizes = {"base": heavy(500, 10_000), "ten_times_rows": heavy(5000, 10_000), "ten_times_table": heavy(500, 100_000)}
    seconds = medians(binary, sizes, "pdf", args.runs)
    report("structure", seconds=seconds, of_base={name: round(one / seconds["base"], 2) for name, one in seconds.items()})
    for profile in GROUNDS:
        report(f"{profile} preview", ms=preview_ms(binary, deck, profile))
        for kind in ("png", "pdf"):
            seconds = medians(binary, {"json": deck_files(deck, profile), "svg": as_svg(deck, profile)}, kind, args.runs)
            report(f"{profile} {kind}", seconds=seconds, svg_of_json=round(seconds["svg"] / seconds["json"], 2))
    # What a card costs is what four more rounds of the deck add, since unused art may cost once.
    for kind in ("png", "pdf"):
        projects = {
            f"{name}_{rounds}": as_svg(deck, "prototype", size, rounds)
            for name, size in (("plain", 0), ("unused", 5_000_000))
            for rounds in (1, 5)
        }
        seconds = medians(binary, projects, kind, args.runs)
        per_card = (seconds["unused_5"] - seconds["unused_1"]) / (seconds["plain_5"] - seconds["plain_1"])
        report(f"unused art {kind}", seconds=seconds, per_card=round(per_card, 2))


if __name__ == "__main__":
    main()
