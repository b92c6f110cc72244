"""Adds checks to a user's shell script at the places where `sh -e` passes over a failure.

Those are a command before `&&`, one within `$(...)`, one in a pipe but its last, and one in the background.
A condition is left alone, and so is whatever comes before `||`. The checks are functions of shell/strict.sh.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .errors import LabError

if TYPE_CHECKING:
    from tree_sitter import Node

# The variable in which the script expects the text of shell/strict.sh. That keeps its own lines' numbers.
CHECKS_VARIABLE = "LAYERCOST_STRICT"

_BLOCKS = ("program", "do_group", "compound_statement", "subshell", "else_clause", "command_substitution")
# Blocks whose statements come after a certain token. Before it stands a condition or a pattern.
_BLOCKS_AFTER = {"if_statement": "then", "elif_clause": "then", "case_item": ")"}
# The grammar nests these by their redirections, and not by the precedence of their operators.
_CHAINS = ("list", "pipeline", "redirected_statement", "heredoc_redirect")
_UNSETS_E = re.compile(r"\bset\s+\+(\w*e|o errexit)")
# The grammar fails on some tests, such as [ -d / ]. With _ for each bracket, it reads them as plain commands.
_BRACKET = re.compile(rb"(?<![^\s;&|(`!])\[(?=\s)|(?<=\s)\](?![^\s;&|)`])")
_TEST = re.compile(rb"(_|\[\[|\(\(|test|command -v|type|which|grep -\w*q\w*)\s")


class Insertion(NamedTuple):
    offset: int
    text: str


def with_checks(script: str) -> str:
    """The script with its checks. Raises LabError if it cannot be parsed."""
    source = script.encode()
    root = _parse(_BRACKET.sub(b"_", source))
    if root.has_error:
        lines, line = script.split("\n"), _first_error(root).start_point.row
        raise LabError(
            f"its shell cannot be checked for failures from line {line + 1} on: {lines[line][:80]!r}. "
            "If that is valid, write it more plainly, or put it in single quotes after eval."
        )
    pieces, copied = [], 0
    for offset, text in sorted(_insertions(root), key=lambda insertion: insertion.offset):
        pieces += [source[copied:offset], text.encode()]
        copied = offset
    checked = b"".join([*pieces, source[copied:]]).decode()
    opening = f'eval "${CHECKS_VARIABLE}"; unset {CHECKS_VARIABLE};'
    if _UNSETS_E.search(script):
        opening += " layercost_may_unset_e=yes;"
    return f"{opening} {checked}\n\nlayercost_end $?\n"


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


def _insertions(node: Node) -> Iterator[Insertion]:
    """The checks for everything within the node, in the order in which they must stand where they share an offset."""
    if node.type == "while_statement":
        yield from (check for body in node.children_by_field_name("body") for check in _insertions(body))
    elif node.type in _BLOCKS or node.type in _BLOCKS_AFTER:
        statements = _statements(node)
        if node.type == "command_substitution" and statements:
            yield Insertion(node.children[0].end_byte, "layercost_watch; ")
        for statement in statements:
            yield from _of_statement(statement)
    else:
        for child in node.named_children:
            yield from _insertions(child)


def _statements(block: Node) -> list[Node]:
    children = block.children
    if opening := _BLOCKS_AFTER.get(block.type):
        children = children[[child.type for child in children].index(opening) :]
    if children and children[0].type == "((":
        return []
    return [child for child in children if child.is_named and child.type not in ("comment", "file_redirect")]


def _of_statement(statement: Node) -> Iterator[Insertion]:
    *__, unhandled = _split(list(_flattened(statement)), "||")
    pipes = [pipe for pipe in _split(unhandled, "&&") if pipe]
    for pipe in pipes:
        if not _is_test(pipe):
            yield from _of_pipe(pipe)
    following = statement.next_sibling
    if following and following.type == "&":
        yield Insertion(following.end_byte, " layercost_note_job;")
    elif not all(_is_test(pipe) for pipe in pipes[:-1]):
        # Nothing may follow on the last line of a here-document.
        separator = "\n" if unhandled[-1].type == "heredoc_end" else "; "
        yield Insertion(statement.end_byte, f"{separator}layercost_check $?")


def _of_pipe(pipe: Sequence[Node]) -> Iterator[Insertion]:
    start = pipe[0].start_byte
    for node, following in zip(pipe, [*pipe[1:], None], strict=True):
        if node.type == "|" and following:
            yield Insertion(start, "{ layercost_watch_pipe; ")
            yield Insertion(node.start_byte, "; } ")
            start = following.start_byte
    for node in pipe:
        yield from _insertions(node)


def _flattened(node: Node) -> Iterator[Node]:
    """A statement's commands, redirections and operators, from left to right."""
    if node.type in _CHAINS:
        for child in node.children:
            yield from _flattened(child)
    elif node.type != "comment":
        yield node


def _split(nodes: Sequence[Node], operator: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.type == operator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _is_test(pipe: Sequence[Node]) -> bool:
    """Whether the pipe only asks a question, so that a status other than 0 is an answer and no failure."""
    last = _split(pipe, "|")[-1]
    return pipe[0].type == "negated_command" or bool(last and _TEST.match(last[0].text or b""))
