"""Making a Workload from a benchmark's descriptor, meta/benchmark.yml, and the values of its parameters."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import cast, get_args

from ...common.errors import LabError
from ...common.user_files import pack, user_path
from ...config.value import ConfigValue
from ...model.metric import Combine
from ...model.plan import SUITES, DataSet, Turns, Workload
from ...monitor.metrics import is_monitored
from ...parsers import TOOLS, check_options, has_timeline
from ..needs import COPY_BYTES_PER_SECOND
from .benchmarks import Benchmark, Value
from .strict_shell import with_checks

AXES = ("storage", "network")
# The factor on time limits where a guest may be emulated. An emulated CPU does floating point hundreds of times slower
# than the one that the estimates assume.
EMULATION = 10
_MOST_SECONDS = 10**9
_MOST_BYTES = 1 << 60


@dataclass(frozen=True)
class DescriptorReader:
    """Makes the workloads of one experiment. Its fields decide their time limits."""

    # The experiment's `time_limit`, or None for the default.
    time_limit: float | None
    may_be_emulated: bool
    most_instances: int
    # The digest of each file of the user's that has been packed, by its path.
    _digests: dict[str, str] = field(default_factory=dict)

    def workload(self, name: str, benchmark: Benchmark, parameters: dict[str, Value], entry: ConfigValue) -> Workload:
        """Return the workload with these parameters.

        An error in them is reported at `entry`, its entry of `workloads`.
        """

        def described(key: str, default: object = None) -> ConfigValue:
            return benchmark.describe(key, parameters, default)

        def listed(key: str) -> list[ConfigValue]:
            setting = described(key)
            return setting.each() if setting.value else []

        def text(key: str) -> str:
            setting = described(key)
            return setting.text() if setting.value else ""

        def choice(key: str, *valid: str) -> str | None:
            setting = described(key)
            return setting.one_of(valid) if setting.value else None

        seconds = described("seconds", 1).number(least=0, most=_MOST_SECONDS)
        files = self._files(benchmark, parameters, entry)
        image = text("image") or None
        headline = described("headline").text()
        options = described("parser_options", {}).mapping()
        is_only_monitored = described("parser").value is None and is_monitored(headline)
        parser = None if is_only_monitored else described("parser").one_of(TOOLS, "parser")
        try:
            if parser:
                check_options(parser, options)
        except LabError as error:
            entry.fail(str(error))
        server_on = choice("server_on", "target", "peer")
        times_start = choice("times_start", "stack", "guest")
        if times_start and server_on != "target":
            described("times_start").fail("this needs server_on: target.")
        toolbox = f"image_{_digest(image)[:8]}" if image else described("toolbox", "core").text()
        data = self._data(described("data"), benchmark, toolbox, parameters | files)
        turns = _turns(described("turns"))
        if turns and (data or times_start):
            described("turns").fail("a benchmark with `data` or `times_start` cannot take turns.")
        is_replicable = described("replicable", False).boolean()
        if is_replicable and (server_on != "target" or times_start or turns or not has_timeline(parser)):
            described("replicable").fail("this needs server_on: target, the parser visits, and no turns or start.")
        copying = data.size / COPY_BYTES_PER_SECOND if data else 0
        return Workload(
            name=name,
            benchmark=benchmark.name,
            suite=described("suite").one_of(SUITES, "suite"),
            headline=headline,
            parameters=parameters,
            toolbox=toolbox,
            parser=parser,
            axes=[axis.one_of(AXES, "axis") for axis in listed("axes")],
            server_on=server_on,
            ports=[_port(port) for port in listed("ports")],
            drop_caches=described("drop_caches", False).boolean(),
            seconds=seconds,
            memory=round(described("memory", 0).number(least=0, most=_MOST_BYTES)),
            disk=round(described("disk", 0).number(least=0, most=_MOST_BYTES)),
            time_limit=self.time_limit or self._limit((seconds + copying) * self.most_instances),
            data=data,
            parser_options=options,
            files=files,
            image=image,
            times_start=times_start,
            work=choice("work", "timed", "fixed", "none") or "timed",
            operations=text("operations"),
            warm_up=described("warm_up", 0).number(least=0, most=_MOST_SECONDS),
            has_phases=described("has_phases", False).boolean(),
            combine=cast("Combine | None", choice("combine", *get_args(Combine))),
            checked_scripts=_checked_scripts(benchmark, parameters, entry),
            turns=turns,
            cached=[metric.text() for metric in listed("cached")],
            in_step=[metric.text() for metric in listed("in_step")],
            direct_io=described("direct_io", False).boolean(),
            title=text("title"),
            operation=text("operation"),
            replicable=is_replicable,
        )

    def _limit(self, seconds: float) -> int:
        """Return the default time limit for work that is estimated to take so many seconds.

        It is generous, since the estimate knows nothing of the hardware, and a limit is only there to end a hang.
        """
        return round(120 + 30 * seconds) * (EMULATION if self.may_be_emulated else 1)

    def _files(self, benchmark: Benchmark, parameters: dict[str, Value], entry: ConfigValue) -> dict[str, str]:
        """Pack the files on the controller that parameters name, and return their digests by parameter."""
        paths = {
            name: str(value)
            for name, value in parameters.items()
            if value and benchmark.parameters[name].rule("is_file")
        }
        for name, path in paths.items():
            if path in self._digests:
                continue
            try:
                self._digests[path] = pack(user_path(path))
            except LabError as error:
                entry.child(name, path).fail(str(error))
        return {name: self._digests[path] for name, path in paths.items()}

    def _data(
        self, setting: ConfigValue, benchmark: Benchmark, toolbox: str, contents: dict[str, Value]
    ) -> DataSet | None:
        """Return the data set that a descriptor's `data` describes, or None if it has none.

        `contents` has the parameters, with the digest of each file in place of its path.
        """
        if not setting.value:
            return None
        fields = setting.fields(("from", "size", "seconds"), required=("from", "size", "seconds"))
        named = [
            item.one_of(benchmark.parameters, "parameter") for item in fields["from"].value and fields["from"].each()
        ]
        used = {name: contents[name] for name in named if name in contents}
        seconds = fields["seconds"].number(least=0, most=_MOST_SECONDS)
        load_script = benchmark.scripts(has_server=False, has_data=True)["load"]
        return DataSet(
            key=f"{benchmark.name}-{_digest([toolbox, used, load_script])[:12]}",
            parameters=list(used),
            size=round(fields["size"].number(least=0, most=_MOST_BYTES)),
            seconds=seconds,
            time_limit=max(self._limit(seconds), self.time_limit or 0),
        )


def _turns(setting: ConfigValue) -> Turns | None:
    """Return how a benchmark takes turns, from its descriptor's `turns`, or None if it does not."""
    if not setting.value:
        return None
    fields = setting.fields(("seconds", "one_cpu", "buffers_writes"), required=["seconds"])
    return Turns(
        seconds=fields["seconds"].number(least=0.0001, most=60),
        one_cpu="one_cpu" in fields and fields["one_cpu"].boolean(),
        buffers_writes="buffers_writes" in fields and fields["buffers_writes"].boolean(),
    )


def _checked_scripts(benchmark: Benchmark, parameters: dict[str, Value], entry: ConfigValue) -> dict[str, str]:
    """Return, by parameter, the user's shell scripts with the checks of strict_shell.py added."""
    scripts = {name: str(text) for name, text in parameters.items() if benchmark.parameters[name].rule("is_strict")}
    try:
        return {name: with_checks(script) for name, script in scripts.items() if script}
    except LabError as error:
        entry.fail(str(error))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _port(setting: ConfigValue) -> str:
    if not re.fullmatch(r"[0-9]{1,5}/(tcp|udp)", setting.text()):
        setting.expected("a port such as 5201/tcp")
    return setting.text()
