"""The syntax tree of a script for sh, by tree-sitter's grammar of bash.

That grammar fails on some valid forms. So it is given a copy of the script in which those are spelt more plainly,
with the same number of bytes, so that every node's offsets hold for the original.
"""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

from ...common.errors import LabError

if TYPE_CHECKING:
    from tree_sitter import Node

# Each form that the grammar fails on, and a replacement of the same length.
_PLAIN_FORMS = (
    # The brackets of a test such as [ -d / ], which is a command like any other.
    (re.compile(rb"(?<![^\s;&|(`!])\[(?=\s)|(?<=\s)\](?![^\s;&|)`])"), b"_"),
    (re.compile(rb"<>"), b"> "),
    (re.compile(rb"(\bfor \w+) (?=do\b)"), rb"\1;"),
)
_ARITHMETIC = re.compile(rb"\$\(\([^()\n]*\)\)")
_HERE_DOCUMENT = re.compile(
    rb"(?<!<)<<-? *(?P<quote>['\"]?)\\?(?P<name>\w+)(?P=quote)(?P<rest>.*\n)(?P<body>(?:.*\n)*?\t*(?P=name)$)",
    re.MULTILINE,
)


def parse_shell(source: bytes) -> Node:
    """Return the root of the script's tree. Raises LabError, with the line, if the script cannot be parsed."""
    plain = _ARITHMETIC.sub(lambda match: b"0" * len(match[0]), source)
    for form, replacement in _PLAIN_FORMS:
        plain = form.sub(replacement, plain)
    root = _parse(plain)
    if root.has_error:
        # Only as a second try, since this hides the commands within a here-document.
        root = _parse(_HERE_DOCUMENT.sub(_as_file, plain))
    if root.has_error:
        line = _first_error(root).start_point.row
        text = source.decode().split("\n")[line]
        raise LabError(
            f"its shell cannot be checked for failures from line {line + 1} on: {text[:80]!r}. "
            "If that is valid, write it more plainly, or put it in single quotes after eval."
        )
    return root


def _as_file(here_document: re.Match[bytes]) -> bytes:
    """Return a here-document rewritten as a redirection from a file, with blank lines in place of its text."""
    operator_length = here_document.start("rest") - here_document.start()
    return b"<".ljust(operator_length, b"f") + here_document["rest"] + re.sub(rb".", b" ", here_document["body"])


def _parse(source: bytes) -> Node:
    try:
        import tree_sitter
        import tree_sitter_bash
    except ImportError as error:
        raise LabError(
            f"checking a command needs tree-sitter on the controller ({error}). "
            f"Install it: {sys.executable} -m pip install tree-sitter tree-sitter-bash"
        ) from error
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language())).parse(source).root_node


def _first_error(node: Node) -> Node:
    child = next((child for child in node.children if child.has_error), None)
    return _first_error(child) if child else node
