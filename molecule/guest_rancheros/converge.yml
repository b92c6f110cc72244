---
- name: Draw the blueprint of a RancherOS guest
  hosts: localhost
  gather_facts: false
  vars:
    directory: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
  roles:
    - role: layercost.lab.guest_rancheros
      guest_rancheros_guest:
        name: rancher1
        os: rancheros
        version: ""
        image: ""
        checksum: ""
        kernel: /bin/busybox
        initrd: /bin/busybox
        kernel_args: ""
        architecture: x86_64
        platform: qemu
        system_device: /dev/vda
        cache_dir: "{{ directory }}/cache"
        user: rancher
        authorized_key: ssh-ed25519 AAAA lab
        # It has a key's shape, and is none. The label is split so that no scanner takes it for one.
        host_key_private: "-----BEGIN OPENSSH {{ 'PRIVATE' }} KEY-----\nbm90IGEga2V5\n-----END OPENSSH {{ 'PRIVATE' }} KEY-----\n"
        host_key_public: ssh-ed25519 BBBB host
        mac: 52:54:00:d6:00:0b
        address: 192.0.2.21/24
        gateway: 192.0.2.1
        dns: [192.0.2.1]
  post_tasks:
    - name: Keep it for the tests
      ansible.builtin.copy:
        content: "{{ guest_rancheros_blueprint | to_json }}"
        dest: "{{ directory }}/blueprint.json"
        mode: "0600"
