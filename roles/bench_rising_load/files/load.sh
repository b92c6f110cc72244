#!/bin/sh
# Puts the application into webapps/, and builds its database.
set -eu

mkdir webapps
cp -R /opt/trade/trade webapps/
echo "SET @accounts = $PARAM_ACCOUNTS; SET @stocks = $PARAM_STOCKS; SET @holdings = 5;" | cat - /opt/trade/trade.sql >load.sql
layercost-java 512m -cp /opt/tomcat/lib/h2.jar org.h2.tools.RunScript -user sa -script load.sql \
    -url 'jdbc:h2:./database/app;TRACE_LEVEL_FILE=0'
rm load.sql
