#!/bin/sh
# The stock-trading application, its data and its test plan.
set -eu
javac -cp '/opt/tomcat/lib/*' -d /opt/trade/trade/WEB-INF/classes ./*.java
cp trade.jmx trade.sql /opt/trade/
install layercost-load-trade /usr/local/bin/
