---
__toolbox_phoronix:
  # The Phoronix Test Suite itself is the user's. Its test profiles unpack and compile their programs on the target.
  packages: [bzip2, g++, make, patch, php-cli, php-xml, php-zip, procps, unzip, xz-utils]
  parts:
    - "{{ __toolbox_parts }}/phoronix"
