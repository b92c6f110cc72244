---
__docker_storage_labels:
  layercost.lab: storage
__docker_storage_label_filter:
  label: layercost.lab=storage

__docker_storage_volume_of:
  volume: layercost-volume
  data_container: layercost-data
__docker_storage_volumes: "{{ docker_storage_variants | intersect(__docker_storage_volume_of) | sort | map('extract', __docker_storage_volume_of) }}"

__docker_storage_container: layercost-data
__docker_storage_containers: "{{ [__docker_storage_container] if 'data_container' in docker_storage_variants else [] }}"
