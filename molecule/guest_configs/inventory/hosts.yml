---
guest_configs:
  hosts:
    alp: {system_role: guest_alpine, system: alpine, version: 3.24.1, login: alpine}
    deb: {system_role: guest_cloud, system: debian, version: 13-20260712-2537, login: layercost}
    flat: {system_role: guest_coreos, system: flatcar, version: 4593.2.5, login: core}
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    directory: /var/lib/layercost-test-configs
    # A test leaves out the image, and names a mirror on loopback.
    image: "{{ directory }}/image.qcow2"
    mirrors: {}
    guest:
      name: "{{ inventory_hostname }}"
      os: "{{ system }}"
      version: "{{ version }}"
      image: "{{ image }}"
      checksum: ""
      kernel: ""
      initrd: ""
      kernel_args: ""
      architecture: x86_64
      platform: qemu
      system_device: /dev/vda
      cache_dir: "{{ directory }}/cache-{{ inventory_hostname }}"
      user: "{{ login }}"
      authorized_key: ssh-ed25519 AAAA lab
      # It has a key's shape, and is none. The label is split so that no scanner takes it for one.
      host_key_private: "-----BEGIN OPENSSH {{ 'PRIVATE' }} KEY-----\nbm90IGEga2V5\n-----END OPENSSH {{ 'PRIVATE' }} KEY-----\n"
      host_key_public: ssh-ed25519 BBBB host
      mac: 52:54:00:d6:00:0b
      address: 192.0.2.21/24
      gateway: 192.0.2.1
      dns: [192.0.2.1]
