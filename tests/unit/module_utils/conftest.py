from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import Host


@pytest.fixture
def module():
    """As much of an AnsibleModule as a Host needs when it runs no command."""
    warnings = []
    return SimpleNamespace(check_mode=False, warnings=warnings, warn=warnings.append)


@pytest.fixture
def lab_host(module):
    return Host(module)
