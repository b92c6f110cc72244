"""Reading samples from what `hyperfine --export-json` writes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...common.errors import LabError
from ...model.samples import Record

_WORKLOAD = "hyperfine"


class _Result(NamedTuple):
    """One entry of hyperfine's results: one command with one set of parameters."""

    # The command line, or the name that --command-name gave it.
    command: str
    # The parameters whose values differ between the file's results.
    parameters: dict[str, str]
    times: list[Any]


class _Series(NamedTuple):
    """A result, with the stack and the workload that it counts as."""

    result: _Result
    stack: str
    # The parameters that go into the name of its workload.
    settings: dict[str, str]


def is_hyperfine_result(item: object) -> bool:
    """Whether a JSON value is an entry of hyperfine's list `results`."""
    return isinstance(item, dict) and "stack" not in item and "command" in item and ("times" in item or "mean" in item)


def refuse_summary_table(place: str, names: Sequence[str]) -> None:
    """Raise LabError if the lower-case column names are those of hyperfine's CSV, Markdown or Org table."""
    first_words = {name.partition(" ")[0] for name in names}
    if {"command", "mean", "min", "max"} <= first_words:
        raise LabError(
            f"{place}: this table of hyperfine's holds only summaries, and an interval needs each run's time. "
            "Run hyperfine with --export-json FILE."
        )


def hyperfine_records(entries: Sequence[dict[str, Any]], baseline: str | None) -> Iterator[Record]:
    """Yield a record for each run of each command.

    hyperfine finishes the runs of one command before it starts those of the next, so the records have no rounds.
    """
    results = _without_constant_parameters([_result(entry) for entry in entries])
    seen = set()
    for result, stack, settings in _assign_stacks(results, baseline):
        workload = " ".join([_WORKLOAD, *(f"{name}={value}" for name, value in sorted(settings.items()))])
        if (workload, stack) in seen:
            raise LabError(
                f"two results are both named {stack!r}, so it is unclear whether they are one stack. "
                "Give each its own name with hyperfine's --command-name."
            )
        seen.add((workload, stack))
        shared = {"stack": stack, "workload": workload, "metric": "time", "unit": "s", "better": "lower"}
        for number, time in enumerate(result.times, start=1):
            yield _place(result.command, number), shared | {"value": time}


def _place(command: str, run: int) -> str:
    return f"command {command!r}, run {run}"


def _result(entry: dict[str, Any]) -> _Result:
    """Check one entry of the JSON, and refuse it if it lacks the single times or if a run failed."""
    command, times = str(entry["command"]), entry.get("times")
    if not isinstance(times, list) or not times:
        raise LabError(
            f"command {command!r}: the result has no list of times, and an interval needs each run's time. "
            "Give the whole file that hyperfine's --export-json wrote."
        )
    # Old releases write no exit codes.
    codes = entry.get("exit_codes", [])
    parameters = entry.get("parameters", {})
    if not isinstance(codes, list) or not isinstance(parameters, dict):
        raise LabError(f"command {command!r}: exit_codes must be a list, and parameters an object.")
    for number, code in enumerate(codes, start=1):
        if code not in (0, "0"):
            ending = "was ended by a signal" if code is None else f"ended with exit code {code!r}"
            raise LabError(
                f"{_place(command, number)}: it {ending}, and the time of a failed run is no measurement. "
                "Make the command succeed, and run hyperfine without --ignore-failure."
            )
    if 0 in times:
        raise LabError(
            f"{_place(command, times.index(0) + 1)}: a time of zero is no measurement. hyperfine subtracts the time "
            "that a shell takes to start. Run it with --shell=none, or give the command more work."
        )
    return _Result(command, {name: str(value) for name, value in parameters.items()}, times)


def _without_constant_parameters(results: list[_Result]) -> list[_Result]:
    varying = _varying(results)
    return [result._replace(parameters=_only(result.parameters, varying)) for result in results]


def _varying(results: Sequence[_Result]) -> set[str]:
    """The names of the parameters that have more than one value in these results."""
    pairs = {pair for result in results for pair in result.parameters.items()}
    return {name for name, count in Counter(name for name, _value in pairs).items() if count > 1}


def _only(parameters: dict[str, str], names: set[str]) -> dict[str, str]:
    return {name: value for name, value in parameters.items() if name in names}


def _assign_stacks(results: list[_Result], baseline: str | None) -> list[_Series]:
    """Decide the stack and the workload settings of each result, so that only runs of the same work are compared."""
    by_parameters: dict[frozenset[tuple[str, str]], list[_Result]] = {}
    by_command: dict[str, list[_Result]] = {}
    for result in results:
        by_parameters.setdefault(frozenset(result.parameters.items()), []).append(result)
        by_command.setdefault(result.command, []).append(result)
    groups = list(by_parameters.values())
    varying = _varying(results)
    is_one_command = len(groups) == len(results)

    if is_one_command and (name := _stack_parameter(results, baseline)):
        return [_Series(entry, entry.parameters[name], _only(entry.parameters, varying - {name})) for entry in results]
    if len(by_command) > 1 and all(map(_varying, by_command.values())):
        # Every command name occurs several times, so the parameters that change under one name belong to the workload.
        settings = {name for same_command in by_command.values() for name in _varying(same_command)}
        return [_Series(entry, entry.command, _only(entry.parameters, settings)) for entry in results]
    if not varying or (is_one_command and len(varying) == 1):
        return [_Series(entry, entry.command, {}) for entry in results]
    if not is_one_command and len(set(map(len, groups))) == 1:
        # hyperfine runs the commands in the same order for each set of parameters.
        templates = [_template(same) for same in zip(*groups, strict=True)]
        return [
            _Series(entry, template, entry.parameters)
            for group in groups
            for entry, template in zip(group, templates, strict=True)
        ]
    raise _unclear_scan()


def _stack_parameter(results: list[_Result], baseline: str | None) -> str | None:
    """The name of the parameter whose values are the stacks, or None.

    It is the parameter called `stack`, or else the only one that has the baseline among its values.
    """
    shared = [name for name in results[0].parameters if all(name in result.parameters for result in results)]
    if "stack" in shared:
        return "stack"
    names = [name for name in shared if any(result.parameters[name] == baseline for result in results)]
    return names[0] if len(names) == 1 else None


def _template(results: Sequence[_Result]) -> str:
    """Reconstruct the command as it was typed, with {name} where each result has its own value of that parameter."""
    template = ""
    remainders = [result.command for result in results]
    names = sorted(_varying(results))
    while any(remainders):
        for name in names:
            values = [result.parameters.get(name, "") for result in results]
            if all(map(str.startswith, remainders, values)):
                template += f"{{{name}}}"
                remainders = list(map(str.removeprefix, remainders, values))
                break
        else:
            if len({rest[:1] for rest in remainders}) > 1:
                raise _unclear_scan()
            template += remainders[0][0]
            remainders = [rest[1:] for rest in remainders]
    return template


def _unclear_scan() -> LabError:
    return LabError(
        "it is unclear which results of this parameter scan are stacks that did the same work. "
        "Scan one command, as in --parameter-list stack metal,vm, and give one of those values as layercost_baseline."
    )
