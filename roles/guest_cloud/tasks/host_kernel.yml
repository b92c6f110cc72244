---
# Brings the kernel of the guest's host to the controller's cache, as __guest_cloud_kernel_archive.
- name: See which kernel the host runs
  layercost.lab.host_kernel:
  delegate_to: "{{ guest_host }}"
  become: true
  register: __guest_cloud_kernel

# As a fact, since the block's condition is tested again for its clean-up, when the archive is there.
- name: See whether the cache has that kernel
  ansible.builtin.set_fact:
    __guest_cloud_lacks_kernel: "{{ __guest_cloud_kernel_archive is not file }}"

- name: Fetch the kernel
  when: __guest_cloud_lacks_kernel and not ansible_check_mode
  delegate_to: "{{ guest_host }}"
  become: true
  block:
    - name: Make a file for the archive
      ansible.builtin.tempfile:
        path: /var/tmp
        prefix: layercost-kernel.
      register: __guest_cloud_packed

    - name: Pack the kernel with the modules that a guest needs
      layercost.lab.host_kernel:
        dest: "{{ __guest_cloud_packed.path }}"

    # Under another name first, so that an interrupted copy is never taken for a whole one.
    - name: Fetch the archive
      ansible.builtin.fetch:
        src: "{{ __guest_cloud_packed.path }}"
        dest: "{{ __guest_cloud_kernel_archive }}.{{ inventory_hostname }}"
        flat: true

    - name: Give the archive its name
      ansible.builtin.command:
        argv: [mv, "{{ __guest_cloud_kernel_archive }}.{{ inventory_hostname }}", "{{ __guest_cloud_kernel_archive }}"]
        removes: "{{ __guest_cloud_kernel_archive }}.{{ inventory_hostname }}"
      delegate_to: localhost
      become: false
      vars:
        ansible_become: false
        ansible_python_interpreter: "{{ ansible_playbook_python }}"

  always:
    - name: Remove the archive from the host
      ansible.builtin.file:
        path: "{{ __guest_cloud_packed.path }}"
        state: absent
      when: __guest_cloud_packed.path is defined
