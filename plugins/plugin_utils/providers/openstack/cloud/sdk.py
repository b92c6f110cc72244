"""Import openstacksdk, log in with it, and turn its errors into messages that hold no credential.

Only users of OpenStack have that library, so it is imported here alone.
"""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import yaml

from ....common.errors import LabError
from ....common.printable import printable
from ....remote.script import Unreachable

try:
    import openstack
    from keystoneauth1 import exceptions as keystone_errors
    from openstack import exceptions as errors
except ImportError:
    openstack = keystone_errors = errors = None  # type: ignore[assignment]

# The seconds that the cloud may stay silent in one call, unless clouds.yaml sets api_timeout.
SILENCE_SECONDS = 300
_SECRET_KEYS = re.compile("password|secret|token|passcode")
# The credentials of each cloud that this process has read.
_secrets: set[str] = set()


@cache
def connect(cloud: str) -> Any:
    """Return a connection to a cloud of clouds.yaml that has logged in. It renews its token by itself."""
    if openstack is None:
        raise LabError(
            "OpenStack needs the Python library openstacksdk on the controller, which lacks it. "
            f"Install it: {sys.executable} -m pip install 'openstacksdk<4.15'"
        )
    # Their warnings would go straight to standard error, and only repeat the errors that are raised.
    for library in ("keystoneauth", "openstack"):
        logging.getLogger(library).addHandler(logging.NullHandler())
    with attempt_to(f"read the cloud {cloud} in clouds.yaml"):
        region = _read_config(cloud)
    with attempt_to(f"log in to the cloud {cloud}"):
        connection = openstack.connection.Connection(config=region)
        connection.session.get_token()
        if not connection.current_project_id:
            raise LabError(f"The cloud {cloud} in clouds.yaml names no project. Give it project_name or project_id.")
    return connection


def _read_config(cloud: str) -> Any:
    """Return a cloud's settings from clouds.yaml and secure.yaml."""
    logger = logging.getLogger("openstack.config")
    logger.addFilter(_refuse_skipped_file)
    try:
        config = openstack.config.OpenStackConfig()
    except (yaml.YAMLError, UnicodeError) as error:
        # An older openstacksdk skips no file.
        raise _unreadable("clouds.yaml or secure.yaml", error) from None
    finally:
        logger.removeFilter(_refuse_skipped_file)
    _note_secrets(config.cloud_config)
    region = config.get_one(cloud)
    region.config["api_timeout"] = region.config.get("api_timeout") or SILENCE_SECONDS
    return region


def _refuse_skipped_file(record: logging.LogRecord) -> bool:
    """Raise LabError in place of openstacksdk's warning about a broken file, which may quote the password.

    It would also go on with the next file that it finds, in which the same name may mean another cloud.
    """
    if str(record.msg).startswith("Skipping config file") and isinstance(record.args, tuple):
        path, error = record.args
        raise _unreadable(path, error) from None
    return True


def _unreadable(path: object, error: object) -> LabError:
    """Return the error for a broken file of clouds. It has none of that file's text."""
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.context_mark or error.problem_mark):
        return LabError(f"{path} is not valid YAML, from line {mark.line + 1}. A password may need quotes.")
    return LabError(f"Cannot read {path}. It must be YAML in UTF-8, and readable for you.")


def _note_secrets(settings: dict[str, Any]) -> None:
    """Remember each credential in a mapping, however deep. Keystone repeats one that has the wrong type."""
    for key, value in settings.items():
        # YAML reads an unquoted password in braces as a mapping.
        if value and _SECRET_KEYS.search(str(key)):
            _secrets.add(str(value))
        if isinstance(value, dict):
            _note_secrets(value)


def reason_of(error: object) -> str:
    """Return the cloud's own words for an error, on one line and without credentials."""
    text = str(getattr(error, "details", None) or error)
    response = getattr(error, "response", None)
    # Of an answer in plain text, as Glance gives, openstacksdk keeps only a word such as "Conflict".
    if response is not None and text == response.reason and response.text:
        text = response.text
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "********")
    text = re.sub(r"//[^/@\s]*@", "//", text)
    return printable(" ".join(text.split()).rstrip("."))


@contextmanager
def attempt_to(what: str) -> Iterator[None]:
    """Turn an error of the cloud in the body into a LabError that reads "Cannot WHAT: ...".

    That error is Unreachable if the cloud does not answer.
    """
    try:
        yield
    except keystone_errors.SSLError as error:
        raise LabError(f"Cannot {what}: {reason_of(error)}. Name the authority as cacert in clouds.yaml.") from None
    except (keystone_errors.ConnectionError, keystone_errors.DiscoveryFailure) as error:
        raise Unreachable(f"Cannot {what}: {reason_of(error)}.") from None
    except (errors.SDKException, keystone_errors.ClientException, OSError) as error:
        raise LabError(f"Cannot {what}: {reason_of(error)}.") from None
