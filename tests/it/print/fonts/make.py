#!/usr/bin/env python3
"""Write the fonts that the PDF tests use. Needs fontTools and Debian's fonts-noto-core and fonts-noto-cjk.

samples.ttc holds a few letters of three Noto fonts (see LICENSE.txt) under other names: TrueType with a right-to-left
ligature, CFF, and TrueType with glyphs that are reordered. bar.ttf is a variable font whose one letter, I, is a bar
that is 200 units wide at weight 400 and 600 at weight 700. bar.woff and bar.woff2 are that font packed for the web,
which needs brotli too.
"""

from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation

HERE = Path(__file__).parent
SAMPLES = [
    ("Sample Arabic", "truetype/noto/NotoSansArabic-Regular.ttf", "سلام عليكم"),
    ("Sample Han", "opentype/noto/NotoSansCJK-Regular.ttc", "火水木"),
    ("Sample Hindi", "truetype/noto/NotoSansDevanagari-Regular.ttf", "किताब"),
]


def sample(family: str, file: str, text: str) -> TTFont:
    font = TTFont(f"/usr/share/fonts/{file}", fontNumber=0, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False))
    cutter.populate(text=text)
    cutter.subset(font)
    for name_id, name in [(1, family), (4, family), (6, family.replace(" ", ""))]:
        font["name"].removeNames(nameID=name_id)
        font["name"].setName(name, name_id, 3, 1, 0x409)
    return font


def bar() -> FontBuilder:
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 800), (200, 800), (200, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "I"])
    font.setupCharacterMap({ord("I"): "I"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "I": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (500, 0), "I": (400, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Bar", "styleName": "Regular", "psName": "Bar"})
    font.setupOS2(usWeightClass=400)
    font.setupPost()
    font.setupFvar([("wght", 400, 400, 700, "Weight")], [])
    wider = [(0, 0), (0, 0), (400, 0), (400, 0), (0, 0), (400, 0), (0, 0), (0, 0)]
    font.setupGvar({".notdef": [], "I": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    return font


if __name__ == "__main__":
    collection = TTCollection()
    collection.fonts = [sample(*one) for one in SAMPLES]
    collection.save(HERE / "samples.ttc")
    bar().save(HERE / "bar.ttf")
    for flavor in ["woff", "woff2"]:
        packed = TTFont(HERE / "bar.ttf", recalcTimestamp=False)
        packed.flavor = flavor
        packed.save(HERE / f"bar.{flavor}")
