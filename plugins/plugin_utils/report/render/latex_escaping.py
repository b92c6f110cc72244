"""Turns any text into LaTeX that prints it. The result is ASCII, and works with every engine and font encoding."""

from __future__ import annotations

import re
import unicodedata

from ...common.printable import printable

# Prints the character with the decimal code #1 where the engine and the font have it, and otherwise [U+#2].
CHARACTER_MACRO = (
    r"\providecommand{\layercostchar}[2]{\ifdefined\Umathchar"
    r"\iffontchar\font#1 \symbol{#1}\else[U+#2]\fi\else[U+#2]\fi}"
)
_COMMANDS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    # LaTeX's default font encoding has this character only in the typewriter font.
    '"': r"\texttt{\symbol{34}}",
    # At the start of a row, these would be read as arguments of the command before it.
    **{character: f"{{{character}}}" for character in "[]*"},
    "µ": r"\textmu{}",
    "…": r"\dots{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
# The combining accents that every font encoding has, and the command of each.
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0327": "c",
}
# A word of more characters than this may be broken between any two, so that it stays within its column.
_LONGEST_UNBROKEN = 14
_BREAK = r"\hspace{0pt}"


def latex(text: str) -> str:
    """Return LaTeX that prints the text."""
    return " ".join(map(_word, printable(text).split(" ")))


def _word(word: str) -> str:
    is_long = len(word) > _LONGEST_UNBROKEN or not word.isascii()
    parts = re.split(r"(?<=[/=,_-])", word) if is_long else [word]
    return _BREAK.join(_part(part) for part in parts if part)


def _part(part: str) -> str:
    """Return LaTeX for a piece of a word that has no natural place for a line break."""
    characters = [_character(character) for character in part]
    # A character that is printed as its code is as wide as eight others.
    width = len(part) + 7 * sum("layercostchar" in one for one in characters)
    text = (_BREAK if width > _LONGEST_UNBROKEN else "").join(characters)
    # Two hyphens would become a dash, and two commas a quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1\\kern0pt", text)


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character.isascii():
        return character
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return rf"\layercostchar{{{ord(character)}}}{{{ord(character):04X}}}"
