---
# Debian 12's profile for libvirt lacks the path of Xen's QEMU, so no guest with a qcow2 disk starts.
- name: Look for a profile that does not know Xen's QEMU
  ansible.builtin.command:
    argv: [grep, --no-messages, --count, xen-qemu, /etc/apparmor.d/usr.sbin.libvirtd]
  register: __host_xen_profile
  changed_when: false
  failed_when: false
  check_mode: false

- name: Bring the lab's rule for it to the state {{ host_xen_state }}
  ansible.builtin.blockinfile:
    path: /etc/apparmor.d/local/usr.sbin.libvirtd
    marker: "# {mark} layercost.lab"
    block: /usr/libexec/xen-qemu-system-i386 PUx,
    state: "{{ 'present' if host_xen_state == 'present' and __host_xen_profile.stdout == '0' else 'absent' }}"
    create: "{{ host_xen_state == 'present' and __host_xen_profile.stdout == '0' }}"
    mode: "0644"
  register: __host_xen_rule
  when: __host_xen_profile.stdout is truthy

- name: Load the profile again, where AppArmor is on # noqa: no-handler
  ansible.builtin.shell: if aa-enabled --quiet; then apparmor_parser --replace /etc/apparmor.d/usr.sbin.libvirtd; fi
  changed_when: true
  when: __host_xen_rule is changed
