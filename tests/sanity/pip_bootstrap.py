"""Lets ansible-test make its virtual environments from a package index alone."""

import re
import shutil
from pathlib import Path


def provide_get_pip(home, site_packages):
    """Puts get_pip.py where the ansible-test of `site_packages` looks for it, when it runs with that `home`."""
    source = (site_packages / "ansible_test/_internal/python_requirements.py").read_text()
    version = re.search(r"pip='([\d.]+)'", source)[1]
    cache = home / ".ansible/test/cache"
    cache.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("get_pip.py"), cache / f"get_pip_{version.replace('.', '_')}.py")
