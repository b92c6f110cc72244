#!/bin/sh
set -eu
install -D -m 644 -t /opt/apache httpd.conf page.jmx

# Debian's Apache brings all of Perl, for scripts that the benchmark does not run. The package tools need only perl-base.
rm -rf /usr/share/perl /usr/lib/*/perl /usr/lib/*/libperl.so.*
find /usr/lib/apache2/modules -name '*.so' ! -name mod_mpm_event.so ! -name mod_authz_core.so ! -name mod_file_cache.so -delete
