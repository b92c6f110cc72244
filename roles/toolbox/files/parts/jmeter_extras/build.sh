#!/bin/sh
# What a user's test plan may need beyond the toolbox's own plans.
set -eu
cp downloads/*.jar /opt/jmeter/lib/
