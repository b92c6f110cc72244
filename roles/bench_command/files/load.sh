# shellcheck shell=sh disable=SC2086,SC2154
exec $shell $strictly -c "$PARAM_LOAD"
