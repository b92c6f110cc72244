#!/bin/sh
set -eu

home=/opt/tomcat
cp -R $home/conf .
exec layercost-java "$((PARAM_HEAP / 1048576))m" -Dcatalina.home=$home -Dcatalina.base="$PWD" \
    -Djava.util.logging.config.file=conf/logging.properties \
    -Dlayercost.address="$LAYERCOST_LISTEN" -Dlayercost.port="$PARAM_PORT" -Dlayercost.workers="$PARAM_WORKERS" \
    -cp "$home/bin/*" org.apache.catalina.startup.Bootstrap start
