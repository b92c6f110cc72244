---
- name: Define the domain
  community.libvirt.virt:
    command: define
    uri: "{{ __guest_hypervisor.uri }}"
    xml: "{{ __guest_domain_xml }}"
  delegate_to: "{{ guest_host }}"

- name: Keep the definition, to notice the next change
  ansible.builtin.copy:
    content: "{{ __guest_domain_xml }}"
    dest: "{{ guest_info.places.directory }}/domain.xml"
    mode: "0600"
  delegate_to: "{{ guest_host }}"
