#!/bin/sh
# Debian's Java runtime, cut down to the modules that the benchmarks and common web applications use.
set -eu

modules=java.se,jdk.charsets,jdk.crypto.ec,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs
# The archive of classes halves the time that the runtime takes to start.
jlink --add-modules "$modules" --strip-debug --no-man-pages --no-header-files --generate-cds-archive --output /opt/jre
rm -f /opt/jre/lib/server/classes_nocoops.jsa
ln -s /opt/jre/bin/java /usr/local/bin/java
