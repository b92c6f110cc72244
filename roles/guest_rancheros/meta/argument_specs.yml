---
argument_specs:
  main:
    short_description: Give the blueprint of a guest that runs RancherOS or BurmillaOS
    description:
      - Puts the image into the controller's cache, and sets the fact C(guest_rancheros_blueprint). It contacts no host.
    options:
      guest_rancheros_guest: &guest
        description: The guest, with the keys that M(layercost.lab.guest_image) lists. The result is the fact C(guest_rancheros_blueprint).
        type: dict
        required: true
      guest_rancheros_mirrors:
        description: URLs by C(guest_os), each in place of that system's C(mirror) in C(meta/systems.yml). Each has a directory C(vVERSION).
        type: dict
        default: {}
      guest_rancheros_engine:
        description: >-
          Another Docker engine than the default, such as C(docker-19.03.15). The guest downloads it if its release does not contain
          it.
        type: str
        default: ""
  finish:
    short_description: Do or check what the guest's config could not
    description:
      - Runs once on the booted guest, as root. It needs no Python there.
    options:
      guest_rancheros_guest: *guest
