#!/bin/sh
# Drops the tools that no benchmark runs, at 5 MB each.
set -eu

cd /usr/bin
rm innochecksum mariadb-check mariadb-upgrade mysql_upgrade
