# shellcheck shell=sh disable=SC2016,SC2086,SC2154
exec "$busybox" sh -ec "$process_functions"'
    "$@"
    refuse_background_work "$PARAM_LOAD"
' loader $shell $strictly -c "$PARAM_LOAD"
