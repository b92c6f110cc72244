#!/bin/sh
# Unpacks the application into webapps/, and builds its database.
set -eu

# run_sql FILE
run_sql() {
    layercost-java 512m -cp /opt/tomcat/lib/h2.jar org.h2.tools.RunScript -user sa -script "$1" \
        -url 'jdbc:h2:./database/app;TRACE_LEVEL_FILE=0'
}

mkdir webapps
if [ -z "$PARAM_WAR" ]; then
    cp -R /opt/trade/trade webapps/
    echo "SET @accounts = $PARAM_ACCOUNTS; SET @stocks = $PARAM_STOCKS; SET @holdings = $PARAM_HOLDINGS;" |
        cat - /opt/trade/trade.sql >load.sql
    run_sql load.sql
    rm load.sql
    exit
fi

application=webapps/$(basename "$PARAM_WAR" .war)
mkdir "$application"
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
run_sql "${PARAM_DATABASE_SCRIPT:-/dev/null}"
