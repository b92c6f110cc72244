---
# Each step needs the one before it, so check mode cannot try them.
- name: Say that the pool or the network would change
  ansible.builtin.debug:
    msg: "{{ __host_kvm_found.pool_steps | length }} steps are due for the pool, and {{ __host_kvm_found.network_steps | length }} for the network."
  changed_when: true
  when: ansible_check_mode

- name: Change the pool
  community.libvirt.virt_pool:
    name: layercost
    uri: "{{ host_kvm_uri }}"
    state: "{{ item.state | default(omit) }}"
    xml: "{{ item.xml | default(omit) }}"
    autostart: "{{ item.autostart | default(omit) }}"
  loop: "{{ __host_kvm_found.pool_steps }}"
  loop_control:
    label: "{{ item.state | default('autostart') }}"
  when: not ansible_check_mode

- name: Power off the lab's guests, which the old network's removal would cut off
  community.libvirt.virt:
    name: "{{ item.power_off }}"
    uri: "{{ host_kvm_uri }}"
    state: destroyed
  loop: "{{ __host_kvm_found.network_steps | selectattr('power_off', 'defined') }}"
  when: not ansible_check_mode

- name: Change the network
  community.libvirt.virt_net:
    name: layercost
    uri: "{{ host_kvm_uri }}"
    state: "{{ item.state | default(omit) }}"
    xml: "{{ item.xml | default(omit) }}"
    autostart: "{{ item.autostart | default(omit) }}"
  loop: "{{ __host_kvm_found.network_steps | rejectattr('power_off', 'defined') }}"
  loop_control:
    label: "{{ item.state | default('autostart') }}"
  when: not ansible_check_mode
