"""Telling a misspelt variable of the collection from a variable of the user's own."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher

# The names of the collection's variables by their prefix, such as "compare_".
Families = Mapping[str, Collection[str]]

# Users and other collections have variables with these prefixes too. A name with one of them must be more similar to
# one of the collection's before it counts as a misspelling.
_SHARED_PREFIXES = (
    "compare_",
    "docker_",
    "experiment_",
    "trend_",
    "guest_",
    "kubernetes_",
    "monitor_",
    "report_",
    "selftest_",
    "toolbox_",
)
# Last words that are easy to leave off one of the collection's names, and those that are easy to add to one.
_OFTEN_LEFT_OFF = ("pct", "dir")
_OFTEN_ADDED = ("pct", "percent", "percentage", "mb", "mib", "gb", "gib", "seconds")
# How similar, from 0 to 1, a misspelling is at least. The first holds for all that follows a prefix which only the
# collection uses, and the second for each word after a shared prefix.
_SIMILAR_ENDING = 0.75
_SIMILAR_WORD = 0.8


def intended_variable(name: str, families: Families) -> str | None:
    """Return the variable of which `name` is a misspelling. None if it is spelt right, private, or the user's own."""
    if name.startswith("_") or any(name in known for known in families.values()):
        return None
    words = _words(name)
    candidates = (known for prefix, family in families.items() for known in _near_names(words, prefix, family))
    return max(candidates, key=lambda known: _similarity(name.lower(), known), default=None)


def _near_names(words: list[str], prefix: str, family: Collection[str]) -> Iterator[str]:
    """Yield the names of one family of which a name that consists of these words may be a misspelling."""
    letters = "".join(words)
    prefix_words = _words(prefix)
    prefix_letters = "".join(prefix_words)
    # One typo changes the length of the prefix by at most one letter.
    starts = (letters[: len(prefix_letters) + change] for change in (-1, 0, 1))
    if not any(_within_one_typo(start, prefix_letters) for start in starts):
        return
    written_prefix = words[: len(prefix_words)]
    ending = words[len(prefix_words) :]
    for known in family:
        known_ending = _words(known.removeprefix(prefix))
        if _within_one_typo(letters, prefix_letters + "".join(known_ending)):
            yield known
        elif written_prefix == prefix_words:
            if _is_similar_ending(ending, known_ending, prefix):
                yield known
        elif _within_one_typo("".join(written_prefix), prefix_letters) and _within_one_typo(
            "".join(ending), "".join(known_ending)
        ):
            yield known


def _is_similar_ending(written: list[str], known: list[str], prefix: str) -> bool:
    """Whether the words after a correct prefix are near enough to those of a known name."""
    if not prefix.startswith(_SHARED_PREFIXES) and _similarity("_".join(written), "_".join(known)) >= _SIMILAR_ENDING:
        return True
    if sorted(written) == sorted(known):
        return True
    return any(
        len(known_words) == len(written_words) and all(map(_is_similar_word, written_words, known_words))
        for known_words in (known, _without_last(known, _OFTEN_LEFT_OFF))
        for written_words in (written, _without_last(written, _OFTEN_ADDED))
    )


def _is_similar_word(written: str, known: str) -> bool:
    return _within_one_typo(written, known) or _similarity(written, known) >= _SIMILAR_WORD


def _without_last(words: list[str], optional: Collection[str]) -> list[str]:
    """Return the words without the last one, if that is among `optional` and is not the only word."""
    return words[:-1] if len(words) > 1 and words[-1] in optional else words


def _within_one_typo(first: str, second: str) -> bool:
    """Whether two texts are equal but for one letter that is wrong, missing, added, or swapped with the next."""
    while first and first[:1] == second[:1]:
        first, second = first[1:], second[1:]
    is_swap = first[:2] == second[:2][::-1] and first[2:] == second[2:]
    return is_swap or first[1:] == second[1:] or first[1:] == second or first == second[1:]


def _similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def _words(name: str) -> list[str]:
    return re.findall(r"[^-_]+", name.lower())
