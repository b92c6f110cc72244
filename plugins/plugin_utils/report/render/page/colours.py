"""The colours of the figures on a white page. Orange and blue stay distinct with every common colour blindness."""

from __future__ import annotations

INK = "#1c2128"
FAINT = "#5f6873"
GRID = "#c9cfd6"
EQUIVALENT = "#e6eaee"
LOSS = "#b84a00"
GAIN = "#0b66ad"
# The CSS variable that replaces each of these colours in the HTML page. The dark theme gives them other values.
THEMED = {INK: "ink", FAINT: "faint", GRID: "grid", EQUIVALENT: "band", LOSS: "loss", GAIN: "gain"}

# The shades of the heat map's cells, and the colours of the text on them. They are the same in both themes.
WORSE = ("#fde3c4", "#f9bd7c", "#ee8a3a", "#a84300")
BETTER = ("#d6e9f8", "#a3cdee", "#62a8dc", "#0f5c99")
ON_LIGHT, ON_DARK = "#14171a", "#fefefe"
# The palette of Okabe and Ito, with grey in place of its black and with a darker yellow.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a8f98", "#b5a800")
