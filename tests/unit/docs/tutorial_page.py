"""Reads the files, the commands and the quoted output of docs/tutorial.md, for the tests that follow that page."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
PAGE = CHECKOUT / "docs/tutorial.md"
HOME_DIRECTORY = "~/first-lab"


@dataclass(frozen=True)
class Step:
    """A numbered section of the page. `files` maps names to contents, and `quotes` are the blocks of output."""

    files: dict[str, str]
    commands: str
    quotes: list[str]


def read_steps() -> dict[str, Step]:
    """Return the page's steps in their order, by their titles."""
    steps = {}
    for title, text in re.findall(r"^## \d+\. ([^\n]+)\n(.*?)(?=^## |\Z)", PAGE.read_text(), re.MULTILINE | re.DOTALL):
        files, commands, quotes = {}, "", []
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if language == "sh":
                commands += block
            elif language == "text":
                quotes.append(block)
            else:
                # A file's first line is a comment with its name.
                files[block.splitlines()[0].removeprefix("# ")] = block
        steps[title] = Step(files, commands, quotes)
    return steps


def write_files(step: Step, directory: Path) -> None:
    for name, content in step.files.items():
        (directory / name).write_text(content)


def run_shell(commands: str, directory: Path, seconds: int) -> str:
    """Run commands without the checkout's settings for Ansible, and return their output. They must all succeed."""
    done = subprocess.run(
        ["bash", "-ec", commands],
        cwd=directory,
        env={name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=seconds,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def unprinted_parts(quote: str, output: str) -> list[str]:
    """Return the parts of a quote that the output lacks. `...` separates the parts, and line breaks do not count."""
    printed = " ".join(output.split())
    parts = [" ".join(part.split()) for part in quote.split("...")]
    return [part for part in parts if part not in printed]
