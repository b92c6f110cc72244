"""The figures' colours, as on white paper. Orange against blue stays apart with every common colour blindness."""

from __future__ import annotations

INK, FAINT, GRID, EQUIVALENT = "#1c2128", "#5f6873", "#c9cfd6", "#e6eaee"
LOSS, GAIN = "#b84a00", "#0b66ad"
# The page has a variable of each name, and other values for them in the dark.
THEMED = {INK: "ink", FAINT: "faint", GRID: "grid", EQUIVALENT: "band", LOSS: "loss", GAIN: "gain"}

# Cells and their text look the same in both themes.
WORSE = ("#fde3c4", "#f9bd7c", "#ee8a3a", "#a84300")
BETTER = ("#d6e9f8", "#a3cdee", "#62a8dc", "#0f5c99")
ON_LIGHT, ON_DARK = "#14171a", "#fefefe"
# Those of Okabe and Ito, with grey for their black and a darker yellow.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a8f98", "#b5a800")
