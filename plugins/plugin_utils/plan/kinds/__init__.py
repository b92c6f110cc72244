"""What the planner knows of each kind of hypervisor. ../../hypervisors has what is done on their hosts."""

from __future__ import annotations

from .base import Kind
from .esxi import Esxi
from .hyperv import HyperV
from .kvm import Kvm
from .xen import Xen

__all__ = ["KINDS", "Kind"]

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Kvm(), Xen(), HyperV(), Esxi())}
