#!/bin/sh
# Unpacks the application into webapps/, and builds its database.
set -eu

if [ -z "$PARAM_WAR" ]; then
    exec layercost-load-trade "$PARAM_ACCOUNTS" "$PARAM_STOCKS" "$PARAM_HOLDINGS"
fi

application=webapps/$(basename "$PARAM_WAR" .war)
mkdir -p "$application"
if [ -d "$PARAM_WAR" ]; then
    cp -R "$PARAM_WAR/." "$application"
else
    /.layercost/busybox unzip -q "$PARAM_WAR" -d "$application"
fi
if [ "$PARAM_JAVAX" = true ]; then
    mv "$application" original
    layercost-java 512m -cp '/opt/tomcat/lib/*' org.apache.tomcat.jakartaee.MigrationCLI original "$application"
    rm -r original
fi
layercost-h2 "${PARAM_DATABASE_SCRIPT:-/dev/null}"
