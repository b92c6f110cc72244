#!/bin/sh
# YCSB's core, MongoDB's driver, and our binding between them.
set -eu

mkdir -p /opt/ycsb/lib
cp downloads/*.jar /opt/ycsb/lib/
javac --release 21 -classpath '/opt/ycsb/lib/*' -d /opt/ycsb/classes ./*.java
