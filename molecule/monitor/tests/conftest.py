import pytest


@pytest.fixture(scope="session")
def experiment():
    """One native trial of a command."""

    def make(command, seconds, stack=None, **workload):
        workloads = [{"benchmark": "command", "command": command, "seconds": seconds, **workload}]
        stacks = [{"target": "local", "runtime": "native", **(stack or {})}]
        return {"stacks": stacks, "workloads": workloads, "rounds": 1, "retries": 0}

    return make
