# shellcheck shell=sh disable=SC2016,SC2086,SC2154
# BusyBox reads the clock, since an image may have no program that does.
exec "$busybox" sh -ec '
    began=${EPOCHREALTIME/./}
    "$@"
    printf "\nlayercost-command: %s microseconds\n" $((${EPOCHREALTIME/./} - began))
' timer $shell $strictly -c "$PARAM_COMMAND"
