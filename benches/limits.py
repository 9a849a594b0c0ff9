#!/usr/bin/env python3
"""Goes just past each limit and just below it, each time on a new server that may use 2 GiB of memory.

Past a limit, the server must refuse within a second and name the setting. Below it, the job must succeed. Every limit
has its default but the two on time, which are lowered to two seconds. A server is killed when its resident memory
passes the cap, as it would be in a container; RLIMIT_DATA would also count address space that it never touches.
"""

import argparse
import http.client
import io
import json
import os
import signal
import struct
import threading
import time
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest import mock

from harness import HERE, ZIP, Files, Server, report, serving, zipped

MIB = 1 << 20
CAP_MB = 2 * 1024**3 / 1e6
LOWERED = {"job_seconds": 2, "preview_seconds": 2}
LIMITS: dict[str, int] = tomllib.loads((HERE.parent / "config/default.toml").read_text())["limits"] | LOWERED
TEXT = {"Type": "Text", "Source": "{{c0}}"}


@dataclass
class Call:
    path: str
    body: bytes | Iterable[bytes]
    headers: dict[str, str] = field(default_factory=lambda: dict(ZIP))
    # Brings the server to the state in which this call is the one that counts.
    prepare: Callable[[Server], None] | None = None


@dataclass
class Case:
    name: str
    setting: str
    make: Callable[[int], Call]
    # How far below the limit the job must work, since a face or a body holds a little besides what is varied.
    # None for input that passes several limits: any may be named, and there is no "below".
    slack: int | None = 0
    # False where the excess shows only once that much has been sent or unzipped.
    is_known_at_once: bool = True


class Upstream(BaseHTTPRequestHandler):
    """`/size/N` is a sheet of N bytes, and `/after/N` a small one that takes N seconds."""

    def do_GET(self) -> None:
        _, kind, number = self.path.split("/")
        size = int(number) if kind == "size" else 5
        time.sleep(float(number) if kind == "after" else 0)
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Length", str(size))
            self.end_headers()
            self.wfile.writelines([b"c0\na\n", *blocks(b"\n", size - 5)])

    def log_message(self, format: str, *args: Any) -> None:
        pass


UPSTREAM = ThreadingHTTPServer(("127.0.0.1", 0), Upstream)


def blocks(pattern: bytes, size: int) -> Iterator[bytes]:
    block = pattern * (MIB // len(pattern))
    return (block if size - start >= len(block) else block[: size - start] for start in range(0, size, len(block)))


def template(*children: object, **root: object) -> Files:
    return {"cards.deck.json": json.dumps({"Children": children, **root})}


def render(files: Files, outputs: str = "png") -> Call:
    return Call(f"/render?wait=300&outputs={outputs}", zipped(files))


def from_upstream(path: str) -> Files:
    return template(TEXT, SheetFile=f"http://127.0.0.1:{UPSTREAM.server_port}{path}")


def upload(size: int, declared: bool) -> Call:
    part = '--b\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
    head, tail = f"{part.format('a.deck.json')}{{}}\r\n{part.format('art.bin')}".encode(), b"\r\n--b--\r\n"

    def body() -> Iterator[bytes]:
        yield head
        # Each block differs, so that the store must keep them all.
        for number, block in enumerate(blocks(os.urandom(MIB), size - len(head) - len(tail))):
            yield number.to_bytes(4) + block[4:]
        yield tail

    headers = {"Content-Type": "multipart/form-data; boundary=b"} | ({"Content-Length": str(size)} if declared else {})
    # This client reads only once it has sent all, so it sends nothing of a body that the header alone condemns.
    is_condemned = declared and size > LIMITS["upload_bytes"]
    return Call("/render?wait=300&outputs=png", [] if is_condemned else body(), headers)


def deflated(root: Files, sizes: dict[str, int], pattern: bytes) -> Call:
    buffer = io.BytesIO(zipped(root))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, size in sizes.items():
            with archive.open(path, "w", force_zip64=True) as entry:
                entry.writelines(blocks(pattern, size))
    return Call("/render?wait=300&outputs=png", buffer.getvalue())


def unzipping_to(size: int) -> Call:
    size -= sum(map(len, template().values()))
    parts = {f"{start}.bin": min(size - start, 256 * MIB) for start in range(0, size, 256 * MIB)}
    return deflated(template(), parts, b"\0")


def huge_file(path: str, root: Files) -> Callable[[int], Call]:
    """Three quarters of the limit on a zip, in one file that the template uses."""
    return lambda size: deflated(root, {path: size * 3 // 4}, b"a,b\n")


def sheet(cells: int, width: int) -> Call:
    """The cells are counted with the header, and rounded up to whole rows."""
    header = ",".join(f"c{column}" for column in range(width))
    rows = (f"r{row}{',7' * (width - 1)}\n" for row in range(-(-cells // width) - 1))
    return render({**template(TEXT, SheetFile="cards.csv"), "cards.csv": f"{header}\n{''.join(rows)}"}, "items")


def image(megapixels: int, outputs: str) -> Call:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    width, height = 15625, megapixels * 64
    packer, row = zlib.compressobj(1), b"\0" + b"\x20\x60\xa0\xc0" * width
    pixels = b"".join(packer.compress(row) for _ in range(height)) + packer.flush()
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return render({**template({"Type": "Image", "Source": "art.png"}), "art.png": png}, outputs)


def face(megapixels: int) -> Call:
    """At 508 DPI a millimetre is 20 pixels."""
    disc = {"Type": "Circle", "FillColor": "linear-gradient(red, blue)", "Opacity": 0.5}
    return render(template(disc, SizeMM=[781.25, megapixels * 3.2], OutputDPI=508))


def repeated(elements: int) -> Call:
    """Each repeat counts as an element, and so does its one child."""
    count = -(-elements // 2)
    dot = {"Type": "Circle", "FillColor": "red"}
    return render(
        template({"Type": "List", "Count": count, "Mode": "Grid", "Columns": 300, "ListGroupChildren": False, "Children": [dot]}),
        "png,pdf",
    )


def long_text(size: int) -> Call:
    return render(template(TEXT, Rows=[{"c0": ("Draw two cards. " * size)[: size - 1] + "x"}]), "png,pdf")


def nested_elements(depth: int) -> Call:
    element: dict[str, object] = {"Type": "Text", "Source": "deep"}
    for level in range(depth - 1):
        element = {"Mode": ["Row", "Column"][level % 2], "AutoWeight": True, "Children": [element]}
    return render(template(element), "png,pdf")


def queue(waiting: int) -> Call:
    """The one worker is held by the first job, whose sheet never comes, so the last call is number `waiting`."""
    held = Call("/render?outputs=items", zipped(from_upstream("/after/3600")))

    def fill(server: Server) -> None:
        with ThreadPoolExecutor(16) as clients:
            list(clients.map(lambda _: send(server, held), range(waiting)))

    return Call(held.path, held.body, prepare=fill)


def busy(seconds: int) -> Call:
    """Far more painting than fits in the limit, or one small card."""
    rows = "\n".join(map(str, range(50_000 if seconds > LIMITS["job_seconds"] else 1)))
    return render({**template(TEXT, SheetFile="cards.csv", OutputDPI=600), "cards.csv": f"c0\n{rows}"})


CASES = [
    Case("declared upload", "upload_bytes", lambda size: upload(size, declared=True)),
    Case("chunked upload", "upload_bytes", lambda size: upload(size, declared=False), 8, is_known_at_once=False),
    Case("zip", "unzipped_bytes", unzipping_to),
    Case("files", "files", lambda count: render({**template(), **{f"art/{n}.txt": str(n) for n in range(1, count)}})),
    Case("fetched sheet", "fetch_bytes", lambda size: render(from_upstream(f"/size/{size}"), "items")),
    Case("cells", "cells", lambda cells: sheet(cells, 100)),
    Case("huge sheet", "unzipped_bytes", huge_file("a.csv", template(SheetFile="a.csv")), None),
    Case("huge image", "unzipped_bytes", huge_file("a.png", template({"Type": "Image", "Source": "a.png"})), None),
    Case("one file", "file_bytes", lambda size: deflated(template(), {"unused.png": size}, b"a")),
    Case("rows", "items", lambda items: sheet((items + 1) * 4, 4)),
    Case("iterator", "items", lambda items: render(template(TEXT, Rows=[{"c0": f"*[1..{items}]"}]), "items")),
    Case("copies", "copies", lambda copies: render(template(TEXT, Rows=[{"c0": "Orc"}], Copies=copies), "pdf")),
    Case("image in a PNG", "megapixels", lambda megapixels: image(megapixels, "png")),
    Case("image in a PDF", "megapixels", lambda megapixels: image(megapixels, "pdf")),
    Case("face", "megapixels", face),
    Case("list", "face_elements", repeated, 2),
    Case("text", "face_text_bytes", long_text, 64),
    Case("nested elements", "nesting", nested_elements, 1),
    Case("nested markup", "nesting", lambda depth: render(template(TEXT, Rows=[{"c0": "<b>" * depth + "x" + "</b>" * depth}]))),
    Case("queue", "queued_jobs", queue),
    Case("slow sheet", "job_seconds", lambda seconds: render(from_upstream(f"/after/{seconds * seconds}")), 1),
    Case("long render", "job_seconds", busy),
    Case(
        "slow preview",
        "preview_seconds",
        lambda seconds: Call("/preview", zipped(from_upstream(f"/after/{seconds * seconds}"))),
        1,
    ),
    Case("wait", "wait_seconds", lambda seconds: Call(f"/render?wait={seconds}", zipped(template()))),
]


def send(server: Server, call: Call) -> tuple[int, str]:
    """The status is 0 if the connection broke with no answer."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    try:
        # A server that refuses early may stop reading.
        with suppress(BrokenPipeError, ConnectionResetError):
            connection.request("POST", call.path, call.body, call.headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        return 0, f"no answer: {error!r}"
    finally:
        connection.close()


@contextmanager
def capped(server: Server) -> Iterator[list[int]]:
    """Gives a list whose one number is the server's peak memory so far, in MB."""
    peak, ended = [0], threading.Event()

    def watch() -> None:
        with suppress(IndexError):  # A process that has died reports no memory.
            while peak[0] <= CAP_MB:
                is_last = ended.wait(0.02)
                peak[0] = server.memory_mb()
                if is_last:
                    return
        os.kill(server.pid, signal.SIGKILL)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        ended.set()
        watcher.join()
        os.kill(server.pid, signal.SIGKILL)


def trial(binary: str, case: Case, is_past: bool) -> bool:
    limit = LIMITS[case.setting]
    call = case.make(limit + 1 if is_past else limit - (case.slack or 0))
    settings = {"DECKPRESS_FETCH__ALLOW_HOSTS": f"127.0.0.1:{UPSTREAM.server_port}"}
    if case.setting in LOWERED:
        settings[f"DECKPRESS_LIMITS__{case.setting.upper()}"] = str(limit)
    if call.prepare:
        settings |= {"DECKPRESS_JOBS__WORKERS": "1", "DECKPRESS_FETCH__TIMEOUT_SECONDS": "3600"}
    with mock.patch.dict(os.environ, settings), serving(binary) as server, capped(server) as peak:
        if call.prepare:
            call.prepare(server)
        started = time.perf_counter()
        status, answer = send(server, call)
        seconds = time.perf_counter() - started
    if is_past:
        is_quick = seconds < 1 + LOWERED.get(case.setting, 0) or not case.is_known_at_once
        named = "" if case.slack is None else case.setting
        is_refused = status >= 400 or '"status":"failed"' in answer
        is_right = is_refused and "LIMIT_EXCEEDED" in answer and f"limits.{named}" in answer
    else:
        is_quick = True
        is_right = '"status":"succeeded"' in answer or answer[1:4] == "PNG" or (call.prepare is not None and status == 202)
    passed = is_right and is_quick and peak[0] <= CAP_MB
    details = {} if is_right else {"status": status, "answer": answer[:500]}
    side = "past" if is_past else "below"
    report(f"{case.name}, {side}", passed=passed, seconds=round(seconds, 2), peak_mb=peak[0], **details)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deckpress", required=True)
    parser.add_argument("only", nargs="*", help="names of cases, or of settings")
    arguments = parser.parse_args()
    threading.Thread(target=UPSTREAM.serve_forever, daemon=True).start()
    cases = [case for case in CASES if not arguments.only or {case.name, case.setting} & set(arguments.only)]
    sides = [(case, is_past) for case in cases for is_past in (True, False) if is_past or case.slack is not None]
    results = [trial(arguments.deckpress, case, is_past) for case, is_past in sides]
    if not results or not all(results):
        raise SystemExit(f"{sum(results)} of {len(results)} trials passed")


if __name__ == "__main__":
    main()
