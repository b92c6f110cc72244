#!/bin/sh
# A load generator for the stock-trading application, and the filter by which it tells that application's servers apart.
set -eu
javac -cp '/opt/tomcat/lib/*' -d /opt/trade/trade/WEB-INF/classes ServerName.java
javac -XDstringConcat=inline -d /opt/visits Tally.java Visit.java Visits.java WarmUp.java
