#!/bin/sh
set -eu
install -D -m 644 downloads/scimark-2.0.jar /opt/scimark/scimark.jar
javac --release 21 -classpath /opt/scimark/scimark.jar -d /opt/scimark/classes Warmed.java
