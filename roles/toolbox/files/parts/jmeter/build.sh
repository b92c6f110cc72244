#!/bin/sh
# JMeter's engine and HTTP sampler, without its windows, reports and other protocols.
set -eu

home=/opt/jmeter
mkdir -p $home/bin $home/lib/ext classes
jar --extract --file downloads/ApacheJMeter_config-*.jar bin/jmeter.properties bin/saveservice.properties bin/upgrade.properties
rm downloads/ApacheJMeter_config-*.jar
cat jmeter.properties >>bin/jmeter.properties
cp bin/* $home/bin/
cp downloads/*.jar $home/lib/

# Joining strings without invokedynamic spares the first request a bootstrap.
javac -nowarn -proc:none -XDstringConcat=inline -cp "$home/lib/*" -d classes ./*.java
jar --create --file $home/lib/runner.jar simplelogger.properties -C classes .
install layercost-jmeter /usr/local/bin/
