---
# Xen, and not dom0, governs the CPUs. These settings end with the boot, so nothing has to restore them.
# Takes __host_xen_tuning. A run reads each setting back before its first trial.
- name: Give Xen the governor that metal has
  ansible.builtin.command:
    argv: [xenpm, set-scaling-governor, "{{ __host_xen_tuning.governor }}"]
  changed_when: false
  when: "'governor' in __host_xen_tuning"

- name: Give Xen the turbo that metal has
  ansible.builtin.command:
    argv: [xenpm, "{{ 'enable' if __host_xen_tuning.turbo | bool else 'disable' }}-turbo-mode"]
  changed_when: false
  when: "'turbo' in __host_xen_tuning"

- name: Keep dom0's firewall out of bridged traffic
  ansible.builtin.command:
    argv: [sysctl, --ignore, --write, "net.bridge.bridge-nf-call-iptables={{ __host_xen_tuning.bridge_netfilter | bool | int }}"]
  changed_when: false
  when: "'bridge_netfilter' in __host_xen_tuning"
