---
__docker_storage_labels:
  layercost.lab: storage
__docker_storage_label: layercost.lab=storage

__docker_storage_volume_of:
  volume: layercost-volume
  data_container: layercost-data
__docker_storage_volumes: "{{ docker_storage_variants | intersect(__docker_storage_volume_of) | sort | map('extract', __docker_storage_volume_of) }}"

__docker_storage_container: layercost-data
__docker_storage_containers: "{{ [__docker_storage_container] if 'data_container' in docker_storage_variants else [] }}"
# In the form that docker_objects_info gives.
__docker_storage_container_settings:
  image: "{{ __docker_storage_found.image_id }}"
  # Docker wants a command. No image has this one, so the container cannot be started by mistake.
  command: /never-run
  network: none
  volumes: ["{{ __docker_storage_volume_of.data_container }}:/work"]
