---
argument_specs:
  main:
    short_description: Give the blueprint of a guest that runs Alpine
    description:
      - Puts the image into the controller's cache, and sets the fact C(guest_alpine_blueprint). It contacts no host.
    options:
      guest_alpine_guest: &guest
        description: The guest, with the keys that M(layercost.lab.guest_image) lists. The result is the fact C(guest_alpine_blueprint).
        type: dict
        required: true
      guest_alpine_mirrors:
        description: URLs by C(guest_os), each in place of that system's C(mirror) in C(meta/systems.yml).
        type: dict
        default: {}
  finish:
    short_description: Do or check what the guest's config could not
    description:
      - Runs once on the booted guest, as root. It needs no Python there.
    options:
      guest_alpine_guest: *guest
