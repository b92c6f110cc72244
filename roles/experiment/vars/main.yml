---
# Twice what the engine uses before it asks for a new loop, so that it never ends within a trial.
__experiment_loop_length: 4000

__experiment_settings:
  run: "{{ experiment_run.path }}"
  lease_wait: "{{ experiment_lease_wait }}"

# All that provision.yml puts into a guest. A Linux host has the same toolboxes, so it knows their names.
__experiment_guest_needs:
  toolboxes: "{{ __experiment_toolbox_names | dict2items | selectattr('key', 'in', experiment_host.toolboxes) }}"
  files: "{{ experiment_host.files | sort }}"
  runtimes: "{{ experiment_host.checkpoint_runtimes }}"
  macvlan: ["{{ experiment_host.macvlan_parent }}", "{{ experiment_host.macvlan_address }}", "{{ layercost_macvlan_gateway | default('') }}"]
__experiment_toolbox_names: "{{ toolbox_names | default(hostvars[experiment_host.lease_host].toolbox_installed) | default({}) }}"
