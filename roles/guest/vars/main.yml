---
__guest_become_plugins:
  doas: community.general.doas
  sudo: ansible.builtin.sudo

# What the role of the guest's system is told.
__guest_for_system:
  name: "{{ inventory_hostname }}"
  os: "{{ guest_os }}"
  version: "{{ guest_version }}"
  image: "{{ guest_image }}"
  checksum: "{{ guest_checksum }}"
  kernel: "{{ guest_kernel }}"
  initrd: "{{ guest_initrd }}"
  kernel_args: "{{ guest_kernel_args }}"
  architecture: "{{ guest_info.architecture }}"
  platform: "{{ guest_info.platform }}"
  mode: "{{ guest_info.settings.options.mode | default('') }}"
  system_device: "{{ guest_info.system_device }}"
  cache_dir: "{{ guest_cache_dir and guest_cache_dir | expanduser | realpath }}"
  user: "{{ guest_info.settings.user }}"
  become: "{{ guest_info.settings.become }}"
  authorized_key: "{{ __guest_access.authorized_key }}"
  host_key_private: "{{ lookup('ansible.builtin.file', __guest_access.host_key, rstrip=false) }}"
  host_key_public: "{{ __guest_access.host_key_public }}"
  mac: "{{ guest_info.settings.mac }}"
  address: "{{ guest_info.settings.address ~ '/' ~ guest_info.settings.prefix_length if guest_info.settings.prefix_length else '' }}"
  gateway: "{{ guest_info.settings.gateway or '' }}"
  dns: "{{ guest_info.settings.dns }}"

__guest_blueprint: "{{ lookup('ansible.builtin.vars', guest_info.system.role ~ '_blueprint') }}"
__guest_hypervisor: "{{ hostvars[guest_host]['host_' ~ guest_info.settings.hypervisor ~ '_hypervisor'] }}"
__guest_domain_xml: "{{ lookup('ansible.builtin.template', guest_domain_template or __guest_default_template) }}"

# A guest is made anew when one of these changes, since its system reads them only at its first boot.
__guest_creation_hash: "{{ __guest_origin | to_json(sort_keys=true) | hash('sha256') }}"
__guest_origin:
  image: "{{ __guest_blueprint.disk.sha256 | default(none) }}"
  config: ["{{ __guest_blueprint.seed }}", "{{ __guest_blueprint.fw_cfg }}"]
  disks: "{{ ['system_disk_size', 'disk_size', 'preallocation'] | map('extract', guest_info.settings) }}"

__guest_is_new: "{{ __guest_needs_disks or guest_info.contents is none }}"
__guest_has_contents: "{{ guest_contents is falsy or (not __guest_is_new and (guest_info.contents ~ ' ').startswith(guest_contents ~ ' ')) }}"
__guest_has_work: "{{ __guest_is_new or __guest_needs_definition or not __guest_has_contents }}"
__guest_must_run: "{{ __guest_has_work or guest_power == 'running' or (guest_power == 'paused' and guest_info.power != 'paused') }}"

# The guests that are provided together. The playbook provision names them, since its plays have other hosts too.
__guest_in_play: "{{ __guest_among | default(ansible_play_hosts_all) }}"
