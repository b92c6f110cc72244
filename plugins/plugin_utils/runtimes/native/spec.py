"""The runtime `native`, for the planner and the engine. It needs nothing on a host but the toolbox."""

from __future__ import annotations

from ...model.plan import NATIVE
from ..base import ProcessSpec
from ..spec import RuntimeSpec
from .runtime import Native


class NativeSpec(RuntimeSpec):
    """The runtime that every other is compared with. It has no role and no optional fields."""

    name = NATIVE
    title = NATIVE

    def process(self, spec: ProcessSpec) -> Native:
        return Native(spec)


SPEC = NativeSpec()
