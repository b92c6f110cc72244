from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import ManagedHost


@pytest.fixture
def module():
    """As much of an AnsibleModule as a ManagedHost needs when it runs no command."""
    warnings = []
    return SimpleNamespace(check_mode=False, warnings=warnings, warn=warnings.append)


@pytest.fixture
def lab_host(module):
    return ManagedHost(module)
