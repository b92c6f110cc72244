# shellcheck shell=sh disable=SC2016,SC2086,SC2154
# BusyBox reads the clock, since an image may have no program that does.
exec "$busybox" sh -ec "$process_functions"'
    began=${EPOCHREALTIME/./}
    "$@"
    ended=${EPOCHREALTIME/./}
    refuse_background_work "$PARAM_COMMAND"
    printf "\nlayercost-command: %s microseconds\n" $((ended - began))
' timer $shell $strictly -c "$PARAM_COMMAND"
