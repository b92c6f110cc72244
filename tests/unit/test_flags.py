"""Each flag is declared once, is raised somewhere, and stands on the page of flags."""

import re
from pathlib import Path

from ansible_collections.layercost.lab.scripts import flags_page

PLUGINS = Path(__file__).resolve().parents[2] / "plugins"
SOURCES = {path: path.read_text() for path in PLUGINS.rglob("*.py")}
NAMES = [flag.name for declared in flags_page.flags_by_topic().values() for flag in declared]


def test_the_page_is_up_to_date():
    assert flags_page.PAGE.read_text() == flags_page.page(), "Run `make docs`."


def test_each_declared_flag_is_on_the_page_once():
    declared = [name for text in SOURCES.values() for name in re.findall(r'= FlagType\(\s*"(\w+)"', text)]
    assert sorted(NAMES) == sorted(set(declared)) == sorted(declared)


def test_only_a_declaration_makes_a_flag():
    makers = [path.name for path, text in SOURCES.items() if re.search(r'\bFlag\(flag=|\{"flag":', text)]
    assert makers == ["flags.py"]


def test_each_flag_is_used_beside_its_declaration():
    code = "\n".join(SOURCES.values())
    assert [name for name in NAMES if len(re.findall(rf"\b{name.upper()}\b", code)) < 2] == []
