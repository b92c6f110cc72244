---
__host_tuning_settings:
  governor: "{{ host_tuning_governor }}"
  turbo: "{{ host_tuning_turbo }}"
  huge_pages: "{{ host_tuning_huge_pages }}"
  swap: "{{ host_tuning_swap }}"
  bridge_netfilter: "{{ host_tuning_bridge_netfilter }}"
__host_tuning_given: "{{ __host_tuning_settings | dict2items | rejectattr('value', 'in', ['', none]) | items2dict }}"
__host_tuning_asked: "{{ __host_tuning_given if host_tuning_state == 'present' else {} }}"
