"""report.tex in real LaTeX. The PDF files stay in pytest's temporary directory, for a look."""

import re
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.exports import (
    every_outcome,
    nasty_names,
    reported,
)
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import forty_stacks

INSTALL_PACKAGES = Path(__file__).parents[2] / "scripts/install-packages.sh"
PACKAGES = ["lmodern", "poppler-utils", "texlive-latex-recommended", "texlive-luatex"]
# Each engine, and what a paper's preamble may have besides booktabs.
SETTINGS = {
    "plain": ("pdflatex", ""),
    "t1": ("pdflatex", r"\usepackage[T1]{fontenc}\usepackage{lmodern}\usepackage{hyperref}"),
    "unicode": ("lualatex", ""),
}


@pytest.fixture(scope="module", autouse=True)
def _installed():
    subprocess.run([INSTALL_PACKAGES, *PACKAGES], check=True)


def typeset(directory, setting="t1"):
    """Input a run's tables in an article, and return LaTeX's log and the text of the PDF."""
    engine, preamble = SETTINGS[setting]
    paper = (
        rf"\documentclass{{article}}{preamble}\usepackage{{booktabs}}\begin{{document}}\input{{report}}\end{{document}}"
    )
    (directory / "paper.tex").write_text(paper)
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    log = (directory / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-3000:]
    return log, subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=directory, text=True)


def complaints(log):
    return re.findall(r"^(?:Overfull|Missing character|LaTeX Warning: Float too large).*", log, re.MULTILINE)


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_outcome_is_printed_within_the_page(tmp_path, setting):
    log, text = typeset(every_outcome(tmp_path), setting)
    assert complaints(log) == []
    for words in ("worse", "better", "equivalent", "inconclusive", "withheld:", "no samples"):
        assert words in text


def test_a_large_run_is_split_into_tables_that_fit(tmp_path):
    log, text = typeset(reported(forty_stacks(tmp_path)))
    assert complaints(log) == []
    assert text.count("continued") > 3


@pytest.mark.parametrize("setting", SETTINGS)
def test_nasty_names_compile_and_lose_no_character(tmp_path, setting):
    log, text = typeset(nasty_names(tmp_path), setting)
    assert [line for line in complaints(log) if not line.startswith("Overfull")] == []
    assert "[U+5BB9][U+5668]" in "".join(text.split())
    if setting != "plain":
        # LaTeX's default font encoding draws some characters as rules and accents, which a PDF's text lacks.
        for name in (r"\input{/etc/hostname}\end{table}", "100%&$x_1^2$#1~{", '[1cm]*"a"<b>|c', "a--b,,c!`d''e"):
            assert name in "".join(text.split())
