#!/usr/bin/env python3
"""Time how reading sheets, making items and matching uids grow with ten times the rows, and queries at 100,000 items."""

import argparse
import csv
import io
import json
import random
import statistics
import time
import urllib.parse
from collections.abc import Callable
from typing import Any

from harness import ZIP, Server, report, serving, zipped

Rows = list[list[str | int]]

MOST_GROWTH = 12
MOST_QUERY_MS = 50
HEADER: list[str | int] = ["Name", "$suit", "$cost", "$power", "$tags", "Rules"]
WORDS = "draw discard gain lose deal damage card token each opponent then may until turn gold".split()
SUITS = ["hearts", "diamonds", "clubs", "spades"]


def make_rows(count: int, dice: random.Random) -> Rows:
    return [
        [
            f"{dice.choice(WORDS).title()} {number}",
            dice.choice(SUITS),
            dice.randrange(10),
            dice.randrange(1000),
            " ".join(dice.sample(WORDS, 2)),
            " ".join(dice.choices(WORDS, k=12)),
        ]
        for number in range(count)
    ]


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *rows])
    return text.getvalue().encode()


def as_xlsx(rows: Rows) -> bytes:
    strings: dict[str, int] = {}

    def cell(value: str | int) -> str:
        if isinstance(value, int):
            return f"<c><v>{value}</v></c>"
        return f"<c t='s'><v>{strings.setdefault(value, len(strings))}</v></c>"

    def link(kind: str, target: str) -> str:
        return f"<Relationships><Relationship Id='r' Type='{links}/{kind}' Target='{target}'/></Relationships>"

    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in [HEADER, *rows])
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f"<workbook xmlns:r='{links}'><sheets><sheet name='Cards' r:id='r'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
            "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>",
        }
    )


def as_ods(rows: Rows) -> bytes:
    lines = (
        "".join(f"<table:table-cell><text:p>{value}</text:p></table:table-cell>" for value in row) for row in [HEADER, *rows]
    )
    data = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    return zipped(
        {"content.xml": f"<office:spreadsheet><table:table table:name='Cards'>{data}</table:table></office:spreadsheet>"}
    )


def project(sheet: bytes) -> bytes:
    return zipped({"cards.deck.json": json.dumps({"SheetFile": "cards", "Outputs": ["items"]}), "cards": sheet})


def timed(server: Server, path: str, body: bytes | None, items: int) -> tuple[float, Any]:
    seconds, job = server.render(path, body)
    if job["stats"]["items"] != items:
        raise SystemExit(f"the job did not make {items} items: {job}")
    return seconds, job


def one_off(server: Server, write: Callable[[Rows], bytes], count: int, dice: random.Random) -> float:
    """Each run has rows of its own, so that none is served from a cache."""
    return timed(server, "/render", project(write(make_rows(count, dice))), count)[0]


def rematch(server: Server, count: int, dice: random.Random) -> tuple[float, str]:
    """A second render, after all rows were shuffled and a tenth renamed or edited. Every uid must survive it."""
    rows, path = make_rows(count, dice), f"/projects/p{dice.randrange(10**9)}"

    def render() -> tuple[float, str, list[str]]:
        server.call("PUT", path, project(as_csv(rows)), ZIP)
        seconds, job = timed(server, f"{path}/render", None, count)
        return seconds, job["id"], [item["uid"] for item in server.call("GET", f"{path}/latest/items.json")["items"]]

    _, _, before = render()
    order = dice.sample(range(count), count)
    rows = [rows[at] for at in order]
    for row in rows[::10]:
        column = dice.choice([0, 5])
        row[column] = f"New {row[column]}"
    seconds, job, after = render()
    if after != [before[at] for at in order]:
        raise SystemExit("an item did not keep its uid")
    return seconds, job


def growth(case: str, large: int, runs: int, run: Callable[[int], float]) -> bool:
    small_seconds, large_seconds = (min(run(count) for _ in range(runs)) for count in (large // 10, large))
    ratio = large_seconds / small_seconds
    seconds = {str(large // 10): round(small_seconds, 3), str(large): round(large_seconds, 3)}
    report(case, seconds=seconds, growth=round(ratio, 1))
    return ratio <= MOST_GROWTH


def queries(server: Server, job: str) -> bool:
    def milliseconds(path: str) -> float:
        start = time.perf_counter()
        answer = server.call("GET", f"/jobs/{job}/{path}")
        if not (answer.get("matches") or answer.get("items")):
            raise SystemExit(f"{path} found nothing")
        return round((time.perf_counter() - start) * 1000, 1)

    first = milliseconds("items?limit=1")
    last = server.call("GET", f"/jobs/{job}/items?offset=99999")["items"][0]
    paths = {
        "uid": f"resolve?q={last['uid']}",
        "name": f"resolve?q={urllib.parse.quote(last['name'])}",
        "substring": "resolve?q=4321",
        "page": "items?type=card&tag=gold&property=suit:hearts",
    }
    times = {name: statistics.median(milliseconds(path) for _ in range(5)) for name, path in paths.items()}
    report("queries", first_ms=first, median_ms=times)
    return max(times.values()) <= MOST_QUERY_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deckpress", required=True, help="the release binary")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=2, help="the fastest counts")
    parser.add_argument("--only", choices=["sheets", "uids"])
    args = parser.parse_args()
    dice, met, jobs = random.Random(args.seed), [], []
    with serving(args.deckpress) as server:

        def matching(count: int) -> float:
            seconds, job = rematch(server, count, dice)
            jobs.append(job)
            return seconds

        if args.only != "uids":
            met.append(growth("xlsx", 20_000, args.runs, lambda count: one_off(server, as_xlsx, count, dice)))
            met.append(growth("ods", 20_000, args.runs, lambda count: one_off(server, as_ods, count, dice)))
            met.append(growth("csv", 100_000, args.runs, lambda count: one_off(server, as_csv, count, dice)))
        if args.only != "sheets":
            met.append(growth("uids", 100_000, args.runs, matching))
            met.append(queries(server, jobs[-1]))
    if not all(met):
        raise SystemExit(f"a case grew more than {MOST_GROWTH} times, or a query took over {MOST_QUERY_MS} ms")


if __name__ == "__main__":
    main()
