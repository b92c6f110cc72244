#!/bin/sh
set -eu

home=/opt/tomcat
cp -R $home/conf .
set --
if [ "$PARAM_COLLECTOR_THREADS" -gt 1 ]; then
    set -- -XX:-UseSerialGC -XX:+UseParallelGC -XX:ParallelGCThreads="$PARAM_COLLECTOR_THREADS"
fi
exec layercost-java "$((PARAM_HEAP / 1048576))m" "$@" -Dcatalina.home=$home -Dcatalina.base="$PWD" \
    -Djava.util.logging.config.file=conf/logging.properties \
    -Dlayercost.address="$LAYERCOST_LISTEN" -Dlayercost.port="$PARAM_PORT" -Dlayercost.workers=$((PARAM_THREADS + 8)) \
    -cp "$home/bin/*" org.apache.catalina.startup.Bootstrap start
