"""Makes the built-in font: Nunito at one weight, with a heart, which captions often want.

python recipes/font.py "Nunito[wght].ttf" src/caricato/media/fonts/Nunito-ExtraBold.ttf
"""

import sys

from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

WEIGHT, HEART_WIDTH, HEART_LEFT = 800, 900, 60
HEARTS = (0x2661, 0x2665, 0x2764)

font = TTFont(sys.argv[1], recalcTimestamp=False)
font = instantiateVariableFont(font, {"wght": WEIGHT}, updateFontNames=True)
glyph = TTGlyphPen(None)
pen = Cu2QuPen(glyph, 1)
pen.moveTo((410, 5))
pen.curveTo((270, 120), (60, 280), (60, 480))
pen.curveTo((60, 740), (370, 790), (450, 580))
pen.curveTo((530, 790), (840, 740), (840, 480))
pen.curveTo((840, 280), (630, 120), (490, 5))
pen.curveTo((465, -15), (435, -15), (410, 5))
pen.closePath()
font["glyf"]["heart"], font["hmtx"]["heart"] = glyph.glyph(), (HEART_WIDTH, HEART_LEFT)
font.setGlyphOrder(font["glyf"].glyphOrder)
for table in font["cmap"].tables:
    table.cmap.update(dict.fromkeys(HEARTS, "heart"))
font.save(sys.argv[2])
