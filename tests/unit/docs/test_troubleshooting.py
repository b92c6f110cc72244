"""Every message that docs/troubleshooting.md quotes is still in the source."""

import ast
import re
from pathlib import Path

import ansible
import pytest

CHECKOUT = Path(__file__).resolve().parents[3]
PAGE = (CHECKOUT / "docs/troubleshooting.md").read_text()
# A message is a heading, or the first cell of a row in the table of reasons.
MESSAGES = re.findall(r"^(?:###|\|) `([^`]+)`", PAGE, re.MULTILINE)
# Two of the messages are those of Ansible's own command line.
ANSIBLE_FILES = [Path(ansible.__file__).with_name("cli") / name for name in ("__init__.py", "playbook.py")]


def python_strings(source):
    """Yield the strings of a Python file, without its docstrings. An f-string has `{}` for each of its values."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield node.value


def is_said(message, texts):
    """Return whether one of the texts has the message's fixed words in their order. `...` stands for anything."""
    pattern = re.compile(".*".join(re.escape(part.strip()) for part in message.split("...")))
    return any(pattern.search(text) for text in texts)


@pytest.fixture(scope="module")
def texts():
    """The strings of the Python files, and the lines of the shell scripts and task files, without comments."""
    found = []
    for path in [*CHECKOUT.glob("plugins/**/*.py"), *ANSIBLE_FILES]:
        found += python_strings(path.read_text())
    for pattern in ("plugins/**/*.sh", "scripts/*.sh", "roles/*/tasks/**/*.yml", "playbooks/**/*.yml"):
        for path in CHECKOUT.glob(pattern):
            found += [line for line in path.read_text().splitlines() if not line.lstrip().startswith("#")]
    return found


@pytest.mark.parametrize("message", MESSAGES)
def test_a_quoted_message_is_in_the_source(message, texts):
    assert is_said(message, texts), "Quote the message's new words in docs/troubleshooting.md, or remove its entry."


def test_every_entry_is_headed_by_a_message():
    headings = re.findall(r"^### (.*)", PAGE, re.MULTILINE)
    assert headings
    assert [heading for heading in headings if heading.strip("`") not in MESSAGES] == []


def test_a_reworded_message_is_noticed_even_if_a_docstring_keeps_the_old_words():
    strings = list(python_strings('"""The guest ... is gone."""\nfail(f"The guest {name} " "has stopped.")'))
    assert is_said("The guest ... has stopped", strings)
    assert not is_said("The guest ... is gone", strings)
