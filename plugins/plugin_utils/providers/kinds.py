"""What the planner knows of each kind of hypervisor. ../../hypervisors has what is done on their hosts."""

from __future__ import annotations

from .esxi.spec import Esxi
from .hyperv.spec import HyperV
from .kvm.spec import Kvm
from .spec import ProviderSpec
from .xen.spec import Xen

__all__ = ["KINDS", "ProviderSpec"]

KINDS: dict[str, ProviderSpec] = {kind.name: kind for kind in (Kvm(), Xen(), HyperV(), Esxi())}
