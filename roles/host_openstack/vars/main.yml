---
__host_openstack_wanted: "{{ __host_openstack_checked.facts.wanted | from_json }}"

# A guest is made anew when one of these changes.
__host_openstack_origin:
  guest: "{{ __guest_creation_hash }}"
  firmware: "{{ __guest_blueprint.firmware }}"
  flavor: "{{ __host_openstack_guest.facts.flavor }}"
  options: "{{ guest_info.settings.options }}"
  place: "{{ ['network', 'pod_subnets', 'server_group', 'security_group', 'zone', 'node'] | map('extract', __guest_hypervisor) }}"
__host_openstack_creation_hash: "{{ __host_openstack_origin | to_json(sort_keys=true) | hash('sha256') }}"
