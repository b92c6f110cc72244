---
argument_specs:
  main:
    short_description: Tune a host for benchmarks, and restore it
    description:
      - Records the old values on the host before it changes any. An empty setting is left alone, or restored.
    author: The layercost.lab maintainers
    options:
      host_tuning_state:
        description: V(absent) restores every setting, and removes the record.
        type: str
        choices: [present, absent]
        default: present
      host_tuning_state_dir:
        description: The record goes into C(layercost-tuning) below this directory.
        type: str
        default: "{{ layercost_state_dir | default('/var/lib/layercost') }}"
      host_tuning_governor:
        description: The governor of every CPU policy, such as V(performance). The driver must offer it.
        type: raw
        default: ""
      host_tuning_turbo:
        description: >-
          V(true) or V(false), for whether the CPUs may exceed their base frequency. It is set through C(intel_pstate/no_turbo) or
          C(cpufreq/boost).
        type: raw
        default: ""
      host_tuning_huge_pages:
        description: V(always), V(madvise) or V(never), for when processes get transparent huge pages.
        type: raw
        default: ""
      host_tuning_swap:
        description: C(false) turns every swap area off, unless they hold more than 90% of the available memory.
        type: raw
        default: ""
      host_tuning_bridge_netfilter:
        description: >-
          C(false) keeps bridged IPv4 traffic out of the host's firewall. Docker needs it on to isolate containers with C(icc: false), and
          Kubernetes for its services.
        type: raw
        default: ""
