---
argument_specs:
  main:
    short_description: Plan an experiment on the controller
    description:
      - Checks the inventory and the experiment, prints the plan, and registers it as C(experiment_plan).
    options:
      experiment_source:
        description: A preset's name, a file's path or a mapping. Empty means V(quick), or that of the resumed run.
        type: raw
        default: "{{ layercost_experiment | default('') }}"
      experiment_scale: &scale
        description: V(smoke) shrinks every trial to seconds. Empty means V(full), or that of the resumed run.
        type: str
        default: "{{ layercost_scale | default('') }}"
      experiment_rounds: &rounds
        description: A fixed number of rounds, in place of the experiment's. For a benchmark alone, empty means one.
        type: raw
        default: "{{ layercost_rounds | default('') }}"
      experiment_seed:
        description: Decides the order of the trials. Empty means the experiment's seed, or a random one.
        type: raw
        default: "{{ layercost_seed | default('') }}"
      experiment_resume:
        description: A run directory to go on with.
        type: str
        default: "{{ layercost_resume | default('') }}"
      experiment_results_dir: &results_dir
        description: Where run directories go, relative to the directory that Ansible was run from.
        type: str
        default: "{{ layercost_results_dir | default('results') }}"
      experiment_benchmark_paths: &benchmark_paths
        description: Directories with C(bench_*) roles of your own.
        type: list
        elements: str
        default: "{{ layercost_benchmark_paths | default([]) }}"
      experiment_start:
        description: Also make the run directory, or take over the resumed one.
        type: bool
        default: false

  provision:
    short_description: Give a host the toolboxes, storage and networks that the plan needs
    options:
      experiment_host: &host
        description: The host's entry in C(experiment_plan.hosts).
        type: dict
        required: true

  provision_guest:
    short_description: Make a guest, provision it, and take the checkpoint that a reset returns to
    description:
      - A guest whose checkpoint has all that the plan needs is left as it is, and not even woken.
    options:
      experiment_host: *host
      experiment_lease_wait: &lease_wait
        description: How many seconds to wait for a machine that another run holds.
        type: int
        default: "{{ layercost_lease_wait | default(3600) }}"

  observe:
    short_description: Record the environments of a host and of its guests in the run
    options:
      experiment_run: &run
        description: C(experiment_plan.run).
        type: dict
        required: true
      experiment_lease_wait: *lease_wait

  trials:
    short_description: Run the trials, through one target of each machine
    options:
      experiment_run: *run
      experiment_lease_wait: *lease_wait

  reboot:
    short_description: Reboot a host for its next stage
    description:
      - Sets C(experiment_boot) to what the host then runs, or to the cause if it fails.
    options:
      experiment_next_boot:
        description: What to boot. It takes V(linux), or a hypervisor's stage such as V(xen).
        type: str
        required: true
      experiment_lease_wait: *lease_wait

  alone:
    short_description: Run one benchmark on this host
    description:
      - This is all that a C(bench_*) role does in a play of your own. It registers C(experiment_result).
    options:
      experiment_benchmark:
        description: The benchmark's name, such as V(linpack).
        type: str
        required: true
      experiment_stack:
        description: The fields of a stack except its target. By default the runtime is V(native), and the client V(local).
        type: dict
        default: "{{ layercost_stack | default({}) }}"
      experiment_rounds: *rounds
      experiment_scale: *scale
      experiment_results_dir: *results_dir
      experiment_benchmark_paths: *benchmark_paths
      experiment_lease_wait: *lease_wait

  reset:
    short_description: Bring a host and its guests back to the state just after provisioning
    options:
      experiment_lease_wait: *lease_wait

  cleanup:
    short_description: End what trials left on a host, or refuse while a run is measuring there
    description:
      - Registers the host's settings as C(experiment_cleanup.host).
    options:
      experiment_ended_run: &ended_run
        description: The id of a run of another controller's that is known to be over, and that so stops no clean-up.
        type: str
        default: "{{ layercost_ended_run | default('') }}"

  teardown:
    short_description: Remove all that provisioning and trials put on a host
    description:
      - Registers the host's settings as C(experiment_cleanup.host).
    options:
      experiment_ended_run: *ended_run
