#!/bin/sh
# shellcheck disable=SC2034
set -eu
export FILES="${PARAM_FILES-}"
# /tmp is memory under one runtime, and the layer under another.
export TMPDIR="$PWD"
[ "$HOME" != /tmp ] || HOME=$PWD
busybox=/.layercost/busybox
shell=/bin/sh
[ -x "$shell" ] || shell="$busybox sh"
# A command that fails in the middle of a pipe must not give a figure, and not every sh can see to that.
strictly=-e
! $shell -o pipefail -c : 2>/dev/null || strictly="-e -o pipefail"
