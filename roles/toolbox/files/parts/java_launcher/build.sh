#!/bin/sh
set -eu
install layercost-java /usr/local/bin/
