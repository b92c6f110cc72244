"""Real gVisor in the shared lab: by itself, and as a runtime of Docker."""

import os
from typing import ClassVar

from ansible_collections.layercost.lab.molecule.runtime_contract import (
    NATIVE,
    LimitsContract,
    experiment,
    metric,
    probe,
    trials_of,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.common.units import cpu_set


class TestGvisor(LimitsContract):
    fields: ClassVar = {"runtime": "gvisor"}
    prefix = "local/gvisor"
    storage = ("layer", "bind", "tmpfs")
    networks: ClassVar = {"nat": "nat/netstack", "host": "host/passthrough", "macvlan": "macvlan/netstack"}
    mechanisms: ClassVar = {"union_filesystem", "network_stack"}

    def test_nat_can_use_the_hosts_network_stack(self, play):
        run = play("benchmark", experiment([self.stack(network_mode="passthrough")], probe("tcp_rr"))).succeeds().run
        server = run.trial("local/gvisor/nat/passthrough/client")["observed"]["server"]
        assert (server["network"], server["network_mode"]) == ("nat", "passthrough")

    def test_all_of_the_sandboxs_cpu_time_counts(self, play):
        run = play("benchmark", experiment([NATIVE, self.stack()], probe("page_fault", duration=0.5))).succeeds().run
        sandboxed = run.trial("local/gvisor")
        assert 0.6 < metric(sandboxed, "cpu_time") / metric(sandboxed, "wall_time") < os.cpu_count() + 0.2

    def test_the_host_keeps_the_sandbox_off_its_clients_cpu(self, variants):
        observed = trials_of(variants, "tcp_rr")["local/gvisor/nat/netstack/client"]["observed"]
        assert not cpu_set(observed["server"]["allowed_cpus"]) & cpu_set(observed["measure"]["allowed_cpus"])

    def test_without_a_client_it_keeps_all_cpus_in_turns(self, variants):
        observed = trials_of(variants, "file_create")["local/gvisor/bind"]["observed"]["measure"]
        assert observed["allowed_cpus"] == variants.manifest["environments"]["local"]["allowed_cpus"]

    def test_direct_reads_from_the_hosts_cache_get_no_verdict(self, play):
        stacks = [NATIVE, self.stack(storage="bind")]
        run = play("benchmark", experiment(stacks, probe("direct_read", size="4m"), rounds=2)).succeeds().run
        assert run.overhead("local/gvisor/bind", "wall_time")["reason"] == "cached"
        assert "direct_io_cached" in run.flags


def test_docker_runs_it_through_engine_args(play):
    stacks = [NATIVE, {**NATIVE, "runtime": "docker", "storage": "bind", "engine_args": "--runtime=runsc"}]
    run = play("site", experiment(stacks, probe("syscall"), probe("fsync"), probe("tcp_rr"))).succeeds().run
    trial = trials_of(run, "syscall")["local/docker/--runtime=runsc"]
    assert trial["observed"]["measure"]["sandbox_kernel"] == "4.4.0"
    # Nothing on the host counts what gVisor's own processes use there.
    assert "cpu_time" not in {found["metric"] for found in trial["metrics"]}


def test_the_role_uses_the_gvisor_that_is_there(run_role):
    assert not run_role("runtime_gvisor").changed
