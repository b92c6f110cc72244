---
__toolbox_phoronix:
  packages: [php-cli, php-xml, php-zip]
