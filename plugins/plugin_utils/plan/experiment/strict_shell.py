"""Adds checks to a user's shell script at the places where `sh -e` passes over a failure.

Those are a command before `&&`, one within `$(...)`, one in a pipe but its last, and one in the background.
A condition is left alone, and so is whatever comes before `||`. The checks are functions of strict.sh.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .shell_syntax import parse_shell

CHECKS = Path(__file__).with_name("strict.sh")

if TYPE_CHECKING:
    from tree_sitter import Node

# The variable in which the script expects the text of strict.sh. Were that text put before the script, the line numbers
# in the shell's errors would be wrong.
CHECKS_VARIABLE = "LAYERCOST_STRICT"

_BLOCKS = ("program", "do_group", "compound_statement", "subshell", "else_clause", "command_substitution")
# Blocks whose statements come after a certain token. Before it stands a condition or a pattern.
_BLOCKS_AFTER = {"if_statement": "then", "elif_clause": "then", "case_item": ")"}
# The grammar nests these by their redirections, and not by the precedence of their operators.
_CHAINS = ("list", "pipeline", "redirected_statement", "heredoc_redirect")
# shell_syntax.py has turned [ into _.
_TEST = re.compile(rb"(_|\[\[|\(\(|test|command -v|type|which)\s|[ef]?grep\s(.*\s)?(-\w*q\w*|--quiet|--silent)(\s|$)")


class Insertion(NamedTuple):
    """A text to insert into the script, at an offset in bytes."""

    offset: int
    text: str


def with_checks(script: str) -> str:
    """Return the script with its checks added. Raises LabError if it cannot be parsed."""
    source = script.encode()
    root = parse_shell(source)
    pieces = []
    copied = 0
    for offset, text in sorted(_insertions(root), key=lambda insertion: insertion.offset):
        pieces += [source[copied:offset], text.encode()]
        copied = offset
    checked = b"".join([*pieces, source[copied:]]).decode()
    return f'eval "${CHECKS_VARIABLE}"; unset {CHECKS_VARIABLE}; {checked}\n\nlayercost_end $?\n'


def _insertions(node: Node, ignores_e: bool = False) -> Iterator[Insertion]:
    """Yield the checks for everything within the node, in the order in which they must stand at a shared offset.

    `ignores_e` says that the node is on the left of `&&`, where sh goes on after any failure.
    """
    if node.type == "while_statement":
        for body in node.children_by_field_name("body"):
            yield from _insertions(body, ignores_e)
    elif node.type in _BLOCKS or node.type in _BLOCKS_AFTER:
        statements = _statements(node)
        if node.type == "command_substitution" and statements:
            yield Insertion(node.children[0].end_byte, "layercost_watch $? && :; ")
        for statement in statements:
            yield from _of_statement(statement, ignores_e)
    else:
        for child in node.named_children:
            yield from _insertions(child, ignores_e)


def _statements(block: Node) -> list[Node]:
    """Return the statements of a block, without its condition or pattern. Arithmetic has none."""
    children = block.children
    if opening := _BLOCKS_AFTER.get(block.type):
        children = children[[child.type for child in children].index(opening) :]
    if children and children[0].type == "((":
        return []
    return [child for child in children if child.is_named and child.type not in ("comment", "file_redirect")]


def _of_statement(statement: Node, ignores_e: bool) -> Iterator[Insertion]:
    """Yield the checks within and after one statement. What comes before its last `||` is left alone."""
    *__, unhandled = _split(list(_flattened(statement)), "||")
    pipes = [pipe for pipe in _split(unhandled, "&&") if pipe]
    for pipe in pipes:
        if not _is_test(pipe):
            yield from _of_pipe(pipe, ignores_e or pipe is not pipes[-1])
    following = statement.next_sibling
    if following and following.type == "&":
        yield Insertion(following.end_byte, " layercost_note_job;")
    elif check := _check_after(pipes, ignores_e):
        # Nothing may follow on the last line of a here-document.
        separator = "\n" if unhandled[-1].type == "heredoc_end" else "; "
        yield Insertion(statement.end_byte, separator + check)


def _check_after(pipes: Sequence[Sequence[Node]], ignores_e: bool) -> str | None:
    """Return the command that must follow a statement of these pipes, which are joined by `&&`, or None."""
    if not all(_is_test(pipe) for pipe in pipes[:-1]):
        return "layercost_must $?" if ignores_e else "layercost_check $?"
    if len(pipes) != 1:
        return None
    first = pipes[0][0]
    if first.type == "command" and re.match(rb"set\s", first.text or b""):
        return "layercost_options=$-"
    is_simple = first.type in ("command", "variable_assignment")
    return "layercost_must $?" if ignores_e and is_simple else None


def _of_pipe(pipe: Sequence[Node], ignores_e: bool) -> Iterator[Insertion]:
    """Yield the checks for one pipe: each of its commands but the last is wrapped in layercost_watch_pipe."""
    start = pipe[0].start_byte
    for node, following in zip(pipe, [*pipe[1:], None], strict=True):
        if node.type == "|" and following:
            yield Insertion(start, "{ layercost_watch_pipe $? && :; ")
            yield Insertion(node.start_byte, "; } ")
            start = following.start_byte
    for node in pipe:
        yield from _insertions(node, ignores_e)


def _flattened(node: Node) -> Iterator[Node]:
    """Yield a statement's commands, redirections and operators, from left to right."""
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
    if pipe[0].type == "negated_command" or (last and _TEST.match(last[0].text or b"")):
        return True
    if pipe[0].type not in ("compound_statement", "subshell"):
        return False
    parts = (part for statement in _statements(pipe[0]) for part in _split(list(_flattened(statement)), "||"))
    return all(_is_test(one) for part in parts for one in _split(part, "&&") if one)
