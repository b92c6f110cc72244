#!/bin/sh
set -eu

echo 1<>go
flock running true
cat report
