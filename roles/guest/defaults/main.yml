---
guest_state: present
guest_power: running

guest_host: ""
guest_hypervisor: ""
guest_os: ""
guest_version: ""
guest_image: ""
guest_checksum: ""
guest_kernel: ""
guest_initrd: ""
guest_kernel_args: ""
guest_user: ""
guest_become: ""

guest_cpus: ""
guest_memory: ""
guest_pinning: ""
guest_tuning: ""
guest_disk_size: 16g
guest_system_disk_size: 8g
guest_preallocation: full
guest_disk_bus: ""
guest_disk_cache: none
guest_nic_model: ""
guest_nic_rate: ""
guest_address: ""
guest_gateway: ""
guest_dns: []
guest_boot_timeout: 10m
guest_domain_template: ""
guest_xen_mode: hvm

guest_cache_dir: "{{ lookup('ansible.builtin.env', 'XDG_CACHE_HOME') or '~/.cache' }}/layercost"
guest_ssh_dir: "{{ layercost_ssh_dir | default('~/.local/state/layercost/ssh') }}"

guest_least_disk_size: 0
guest_most_cpus: 0
guest_needed_memory: 0
guest_together: []
guest_contents: ""
