"""What the planner knows of a benchmark: its role's argument spec, descriptor and scripts."""

from __future__ import annotations

import hashlib
import json
import math
import shlex
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, Undefined
from jinja2.nativetypes import NativeEnvironment

from ...common.errors import LabError
from ...common.units import spell_size
from ...config.document import ROLES, read_document
from ...config.value import ConfigValue

DESCRIPTOR_KEYS = (
    *("toolbox", "parser", "suite", "headline", "axes", "server_on", "ports", "drop_caches"),
    *(
        "seconds",
        "memory",
        "disk",
        "parameters",
        "checks",
        "data",
        "parser_options",
        "image",
        "times_start",
        "replicable",
    ),
    *("work", "operations", "warm_up", "has_phases", "combine", "turns", "cached", "in_step", "direct_io"),
    *("title", "operation"),
)
RULES = (
    *("is_size", "is_duration", "has_fractions", "is_file", "is_script", "is_strict"),
    *("least", "most", "smoke", "when", "auto"),
)

# The value that asks for a parameter's rule `auto`. For a parameter of the type int, that value is 0.
AUTO = "auto"

Value = int | float | bool | str | dict[str, Any]


@dataclass(frozen=True)
class Resources:
    """What all of a workload's stacks on one machine have. A rule `auto` reads it as `machine`. Caches are in bytes."""

    cpus: int
    client_cpus: int
    cache: int
    cache_of_one_cpu: int


# The machine that estimates are for, until the real one has been asked.
ASSUMED = Resources(cpus=8, client_cpus=8, cache=32 << 20, cache_of_one_cpu=32 << 20)


@dataclass(frozen=True)
class Parameter:
    """One parameter of a benchmark: its option in the role's argument spec, and its RULES from meta/benchmark.yml."""

    spec: dict[str, Any]
    rules: dict[str, ConfigValue]

    def rule(self, name: str, default: Any = None) -> Any:
        """Return the value of one of the parameter's RULES, or the default if it does not have that rule."""
        return self.rules[name].value if name in self.rules else default

    @property
    def automatic_value(self) -> Value | None:
        """The value that asks for the rule `auto`, or None if the parameter has no such rule."""
        if "auto" not in self.rules:
            return None
        return 0 if self.spec.get("type") == "int" else AUTO

    @property
    def follows_machine(self) -> bool:
        """Whether the rule `auto` depends on the machine, and not only on other parameters."""
        return "machine." in str(self.rule("auto"))

    def automatic(self, parameters: dict[str, Value], resources: Resources) -> Value:
        """Return the value that the rule `auto` gives, beside these other parameters and on such a machine."""
        return self.read(evaluate(self.rules["auto"], parameters | {"machine": asdict(resources)}))

    def read(self, setting: ConfigValue) -> Value:
        """Return a setting as a value of this parameter. Fails if its type, range or choice is wrong."""
        if self.automatic_value is not None and str(setting.value) in (AUTO, str(self.automatic_value)):
            return self.automatic_value
        least = self._limit("least", -math.inf)
        most = self._limit("most", math.inf)
        if self.rule("is_size"):
            return setting.size(max(least, 1), most)
        if self.rule("is_duration"):
            return _seconds(setting, least, most, self.rule("has_fractions", False))
        if "choices" in self.spec:
            choices: dict[str, Value] = {str(choice): choice for choice in self.spec["choices"]}
            return choices[setting.one_of(choices)]
        option_type = self.spec.get("type")
        if option_type == "int":
            return setting.integer(least, most)
        if option_type == "float":
            return setting.number(least, most)
        if option_type == "bool":
            return setting.boolean()
        if option_type == "dict":
            return setting.mapping()
        return "" if setting.value == "" else setting.text(has_lines=self.rule("is_script", False))

    def _limit(self, name: str, default: float) -> Any:
        if not isinstance(self.rule(name, default), int | float):
            self.rules[name].expected("a plain number")
        return self.rule(name, default)

    def shrink(self, value: Value) -> Value:
        """Return the value at smoke scale. The rule `smoke` is a ceiling for a number, and replaces any other value."""
        if "smoke" not in self.rules or value == self.automatic_value:
            return value
        ceiling = self.read(self.rules["smoke"])
        return min(value, ceiling) if isinstance(value, int | float) and isinstance(ceiling, int | float) else ceiling

    def spell(self, value: Value) -> str:
        """Return a value as it appears in a workload's name. A mapping or a text of several lines appears as a hash."""
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, dict) or "\n" in str(value):
            return "#" + hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
        if isinstance(value, str):
            # Quoted where it holds a space, so that two workloads never share a name.
            return shlex.quote(value)
        return spell_size(int(value)) if self.rule("is_size") else str(value).removesuffix(".0")


class Benchmark:
    """A role bench_NAME. Its files are read when they are first needed."""

    def __init__(self, role: Path) -> None:
        self.role = role
        self.name = role.name.removeprefix("bench_")

    @cached_property
    def descriptor(self) -> dict[str, ConfigValue]:
        """The settings in the role's meta/benchmark.yml, with their expressions not yet evaluated."""
        return self._document("benchmark.yml").fields(DESCRIPTOR_KEYS, required=("parser", "suite", "headline"))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters by the names that an experiment uses: the role's variables without the role's prefix."""
        entry_points = self._document("argument_specs.yml").fields(required=["argument_specs"])["argument_specs"]
        main = entry_points.fields(required=["main"])["main"].fields()
        options = main["options"].fields() if "options" in main and main["options"].value else {}
        specs = {
            option.removeprefix(f"{self.role.name}_"): {key: setting.value for key, setting in spec.fields().items()}
            for option, spec in options.items()
        }
        rules = self.descriptor["parameters"].fields(specs) if "parameters" in self.descriptor else {}
        return {
            name: Parameter(spec, rules[name].fields(RULES) if name in rules else {}) for name, spec in specs.items()
        }

    @property
    def variables(self) -> list[str]:
        """The names of the role's variables, in the order of `parameters`. Setting one replaces its default."""
        return [f"{self.role.name}_{name}" for name in self.parameters]

    def scripts(self, has_server: bool, has_data: bool) -> dict[str, str]:
        """Return the text of the role's script for each phase of a trial, each with common.sh before it."""
        files = {path.stem: path for path in (self.role / "files").glob("*.sh")}
        phases = []
        if has_data:
            phases.append("load")
        if has_server:
            phases += ["start", "ready"]
        if "warm_up" in files:
            phases.append("warm_up")
        phases.append("measure")
        try:
            common = files["common"].read_text() if "common" in files else ""
            return {phase: common + (self.role / "files" / f"{phase}.sh").read_text() for phase in phases}
        except OSError as error:
            raise LabError(f"{error.filename}: {error.strerror}.") from error

    def describe(self, key: str, parameters: dict[str, Value], default: Any = None) -> ConfigValue:
        """Return one setting of the descriptor, evaluated for a workload with these parameters."""
        if key not in self.descriptor:
            return ConfigValue(default, str(self.role), (key,))
        return evaluate(self.descriptor[key], parameters)

    def _document(self, name: str) -> ConfigValue:
        path = self.role / "meta" / name
        return read_document(path, str(path))


def catalogue(extra_paths: Iterable[Path] = ()) -> dict[str, Benchmark]:
    """Return by name the benchmarks of the collection, and those in the user's own role directories."""
    found = [path for roles in (ROLES, *extra_paths) for path in sorted(roles.glob("bench_*/meta/benchmark.yml"))]
    benchmarks = (Benchmark(path.parents[1]) for path in found)
    return {benchmark.name: benchmark for benchmark in benchmarks}


def evaluate(setting: ConfigValue, parameters: dict[str, Value]) -> ConfigValue:
    """Return a descriptor's setting with its Jinja expressions evaluated. A parameter's value is never a template."""

    def fill(value: Any) -> Any:
        if isinstance(value, list):
            return [fill(item) for item in value]
        if isinstance(value, dict):
            return {key: fill(item) for key, item in value.items()}
        if not (isinstance(value, str) and "{{" in value):
            return value
        # A lone parameter bypasses Jinja, which would read a text such as "1.10" or "[1]" as a Python value.
        if (name := value.removeprefix("{{").removesuffix("}}").strip()) in parameters:
            return parameters[name]
        result = _template(value).render(parameters)
        # StrictUndefined raises only when it is used.
        return str(result) if isinstance(result, Undefined) else result

    try:
        return ConfigValue(fill(setting.value), setting.source, setting.path, setting.lines)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        setting.fail(f"{error}.")


def _seconds(setting: ConfigValue, least: float, most: float, has_fractions: bool) -> float:
    """Return a duration in seconds. A whole number is an int, since a script gets it as it is printed."""
    seconds = setting.duration(least, most)
    if seconds.is_integer():
        return int(seconds)
    if not has_fractions:
        setting.fail(f"{setting.value} is not a whole number of seconds.")
    return seconds


@cache
def _template(text: str) -> Template:
    environment = NativeEnvironment(undefined=StrictUndefined)
    environment.tests["divides"] = _divides
    return environment.from_string(text)


def _divides(divisor: int, number: int) -> bool:
    """The Jinja test `divides`. Jinja's own `divisibleby` cannot select among divisors."""
    return number % divisor == 0
