---
all:
  vars:
    stand_in_name: busybox
    layercost_benchmark_paths: ["{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/tests/roles"]
    layercost_experiment:
      stacks:
        - {target: [kvm1, lab_guests], runtime: native}
      workloads:
        - benchmark: script
          # How many guests hold memory, as the host sees it. In a guest there are none.
          measure: "echo guests $(cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -c '^guest=layercost-crowd') >&2"
      rounds: 2

lab_kvm:
  hosts:
    kvm1:
      # All but 1,100 MiB, so that guests of the default size are small, and no two of them fit.
      layercost_memory_reserve: "{{ lookup('ansible.builtin.file', '/proc/meminfo').split()[1] | int * 1024 - 1100 * 2 ** 20 }}"

lab_guests:
  vars:
    guest_os: alpine
    guest_memory: ""
    guest_cpus: 1
  hosts:
    crowd1: {guest_address: 10.214.0.11}
    crowd2: {guest_address: 10.214.0.12}
    crowd3: {guest_address: 10.214.0.13}

stand_ins:
  children:
    lab_guests:
