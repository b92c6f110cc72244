import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    LOCAL_LAB,
    inventory,
    plan,
    refusal,
    stack_names,
)

EVERY_AXIS = "{target: lab1, runtime: [native, docker], storage: [volume, bind], network: [host, nat], client: loadgen}"


@pytest.mark.parametrize(
    ("benchmark", "names"),
    [
        ("linpack", "lab1/native lab1/docker"),
        ("stream", "lab1/native lab1/docker"),
        ("iozone", "lab1/native lab1/docker/volume lab1/docker/bind"),
        ("netperf", "lab1/native/loadgen lab1/docker/host/loadgen lab1/docker/nat/loadgen"),
    ],
)
def test_a_workload_drops_the_axes_that_do_not_matter(benchmark, names):
    assert stack_names(plan(EVERY_AXIS, f"{{benchmark: {benchmark}}}")) == names.split()


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ("target: all", ["lab1/docker/nat", "lab2/docker/nat", "vm1/docker/nat"]),
        ("target: [lab2, lab_metal]", ["lab2/docker/nat", "lab1/docker/nat"]),
        ("client: [local, lab1, lab_clients, lab2]", ["", "/loadgen", "/lab2"]),
        ("instances: 1", [""]),
        ("limits: [null, {}, {cpus: null}]", [""]),
        ("limits: {cpus: [0.125, 2], memory: 1GiB}", ["/cpus=0.125/memory=1g", "/cpus=2/memory=1g"]),
        ("limits: [{cpus: '1'}, {cpus: 1.0}, {memory: 1GB}]", ["/cpus=1", "/memory=1GB"]),
        ("engine_args: ['', null, --runtime runsc, --runtime=runsc]", ["", "/--runtime=runsc"]),
        ("engine_args: --oom-score-adj -5 --init", ["/--oom-score-adj=-5 --init"]),
        ("engine_args: -e 'A=b c'", ["/'-e=A=b c'"]),
    ],
)
def test_lists_multiply_and_equal_stacks_run_once(fields, names):
    planned = plan(f"{{<<: {{target: lab1, runtime: docker, client: local}}, {fields}}}", "{benchmark: netperf}")
    assert [name.removeprefix("lab1/docker/nat") for name in stack_names(planned)] == [
        name.removeprefix("lab1/docker/nat") for name in names
    ]


def test_suites_choose_a_stacks_workloads():
    stacks = "{target: lab1, runtime: native}, {target: lab1, runtime: docker, suites: [multicore]}"
    planned = plan(stacks, "{benchmark: linpack, threads: [1, 2]}")
    assert [(series.workload, series.stack) for series in planned.series] == [
        ("linpack threads=1", "lab1/native"),
        ("linpack threads=2", "lab1/native"),
        ("linpack threads=2", "lab1/docker"),
    ]


def test_a_storage_driver_is_a_storage_axis():
    stacks = "{target: local, runtime: docker, storage_driver: [default, vfs]}"
    planned = plan(stacks, "{benchmark: [iozone, linpack]}", lab=LOCAL_LAB)
    assert stack_names(planned) == ["local/docker/layer", "local/docker/layer/vfs", "local/docker"]


A, B = "a: {ansible_host: 10.0.0.1}", "b: {ansible_host: 10.0.0.2}"
GUEST = "lab_guests: {hosts: {g: {ansible_host: 10.0.0.3, guest_host: a}}}"
NAMESPACE = "lab_local: {hosts: {n: {ansible_connection: local, layercost_netns: n, layercost_lab_address: 10.9.0.1}}}"


@pytest.mark.parametrize(
    ("hosts", "names"),
    [
        (f"lab_metal: {{hosts: {{{A}}}}}", "a/native/namespace"),
        (f"lab_metal: {{hosts: &both {{{A}, {B}}}}}, lab_clients: {{hosts: *both}}", "a/native/b b/native/a"),
        (f"lab_metal: {{hosts: {{{A}}}}}, {GUEST}, lab_clients: {{hosts: {{a: , {B}}}}}", "a/native/b g/native/b"),
        (
            f"lab_metal: {{hosts: {{{A}, n: }}}}, {NAMESPACE}, lab_clients: {{hosts: {{{B}}}}}",
            "a/native/b n/native/namespace",
        ),
        ("lab_metal: {hosts: {auto: {ansible_host: 10.0.0.1}}}", "auto/native/namespace"),
    ],
)
def test_client_auto_takes_a_reachable_client_on_another_machine(hosts, names):
    planned = plan(
        "{target: all, runtime: native, client: auto}", "{benchmark: netperf}", lab=inventory(f"{{{hosts}}}")
    )
    assert stack_names(planned) == names.split()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("storge: bind", ".storge: unknown key 'storge'. Did you mean 'storage'?"),
        ("storage: [bind, volum]", ".storage[1]: unknown storage 'volum'. Did you mean 'volume'?"),
        ("storage: 'bind, volume'", ".storage: unknown storage 'bind, volume'. Write a list in brackets"),
        ("storage: [[bind]]", ".storage[0]: a list cannot hold a list."),
        ("storage: []", ".storage: the list is empty."),
        ("storage: null", ".storage: expected text, and found nothing."),
        ("storage: ''", ".storage: expected text, and found ''."),
        ("network: bridge", ".network: unknown network 'bridge'."),
        ("runtime: Docker", ".runtime: unknown runtime 'Docker'. Did you mean 'docker'?"),
        ("runtime: native, network: host", ".network: the runtime native has no network."),
        ("runtime: kubernetes", ": the runtime kubernetes runs on nodes"),
        ("instances: [1, 0]", ".instances[1]: 0 is too small"),
        ("spread: {over: lab_guests}", ".spread: `spread` takes the place of `target`."),
        ("suites: [disc]", ".suites[0]: unknown suite 'disc'. Did you mean 'disk'?"),
        ("target: vm", ".target: the inventory has no host or group 'vm'. Did you mean 'vm1'?"),
        ("target: no", ".target: expected text, and YAML read this as False. Put it in quotes."),
        ("target: loadgen", ".target: the host 'loadgen' cannot be a target"),
        ("target: lab_clients", ".target: no host of the group 'lab_clients' is in lab_metal or lab_guests."),
        ("client: atuo", ".client: the inventory has no host or group 'atuo'. Did you mean 'auto'?"),
        ("cpus: 2", ".cpus: write this as limits: {cpus: 2}."),
        ("limits: {cpu: 2}", ".limits.cpu: unknown key 'cpu'. Did you mean 'cpus'?"),
        ("limits: {cpus: 0}", ".limits.cpus: 0 is too small"),
        ("limits: {cpus: .nan}", ".limits.cpus: expected a number"),
        ("limits: {cpus: 0.3333}", ".limits.cpus: 0.3333 has more than three decimals."),
        ("limits: {memory: 512}", ".limits.memory: 512 is too small: the least is 6291456 bytes."),
        ("engine_args: [--runtime, runsc]", ".engine_args[1]: 'runsc' is not an option."),
        ("engine_args: -e 'A", ".engine_args: cannot split"),
        ("engine_args: --cpus 2", ".engine_args: --cpus cannot be set here: use `limits`."),
        ("engine_args: -m1g", ".engine_args: -m cannot be set here"),
        ("engine_args: --net=host", ".engine_args: --net cannot be set here: use `network`."),
        ("engine_args: -it", ".engine_args: -i cannot be set here"),
        ("engine_args: -qd", ".engine_args: -d cannot be set here"),
        ("engine_args: --log-driver journald", ".engine_args: --log-driver cannot be set here"),
        ("storage_driver: overlya2", ".storage_driver: unknown storage driver 'overlya2'. Did you mean 'overlay2'?"),
        ("storage_driver: vfs", ": storage_driver needs a private daemon"),
        ("network: macvlan, client: local", ": macvlan needs a remote client"),
        ("network: macvlan, target: lab2", ": macvlan needs layercost_macvlan_parent"),
    ],
)
def test_a_wrong_stack_is_refused_with_its_place(fields, message):
    stack = f"{{<<: {{target: lab1, runtime: docker}}, {fields}}}"
    assert refusal(plan, stack, "{benchmark: [iozone, netperf]}").startswith(f"test, stacks[0]{message}")


@pytest.mark.parametrize(
    ("hosts", "fields", "message"),
    [
        (f"{A}}}}}, a: {{hosts: {{{B}", "", "'a' is both a host and a group"),
        (f"{A}, local: {{ansible_host: 10.0.0.2}}", "client: lab_metal", "host 'local' cannot be a client"),
        (f"{A}}}}}, others: {{hosts: {{{B}", "client: b", "the host 'b' cannot be a client"),
        (f"{A}, n: }}}}, {NAMESPACE}, others: {{hosts: {{", "client: n", "n cannot reach a"),
        ("a: {ansible_host: 127.0.0.1}", "", "a has the loopback address 127.0.0.1"),
        ("a: {ansible_host: 100.64.0.1}", "", "a, layercost_lab_address: 100.64.0.1 is not a private address"),
        ("a: {ansible_host: nowhere.example}", "", "'nowhere.example' gives none"),
        (
            "a: {ansible_host: 10.0.0.1, layercost_macvlan_parent: e, layercost_macvlan_address: 10.0.0.1/24}",
            "network: macvlan",
            "is the host's own",
        ),
    ],
)
def test_a_stack_that_its_hosts_cannot_run_is_refused(hosts, fields, message):
    lab = inventory(f"{{lab_metal: {{hosts: {{{hosts}}}}}}}")
    assert message in refusal(plan, f"{{target: a, runtime: docker, {fields}}}", "{benchmark: netperf}", lab=lab)


def test_nat_that_no_packet_would_pass_is_refused():
    assert "passes no NAT" in refusal(
        plan, "{target: lab1, runtime: docker, client: local}", "{benchmark: netperf, target_is: client}"
    )
