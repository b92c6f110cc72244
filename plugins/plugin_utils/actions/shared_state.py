"""What the workers of one playbook pass to each other through files, and never through Ansible's variables.

Ansible would keep and template a variable for every host, and print it with -v.
"""

from __future__ import annotations

import hashlib
import pickle
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ansible import constants

from ..common.files import locked


def controller_scratch(key: str) -> Path:
    """Return a path for this key that the playbook's workers share, and that Ansible removes at the end."""
    return Path(constants.DEFAULT_LOCAL_TMP) / hashlib.sha256(key.encode()).hexdigest()


def controller_lock(key: str) -> AbstractContextManager[None]:
    """Return a lock that only one of this playbook's workers holds at a time for each key."""
    return locked(controller_scratch(key))


def share(key: str, value: object) -> None:
    """Keep a value for the playbook's later tasks. Only the user can enter the directory that holds it."""
    controller_scratch(key).write_bytes(pickle.dumps(value))


def shared(key: str) -> Any:
    """Return what an earlier task has kept under this key."""
    return pickle.loads(controller_scratch(key).read_bytes())
