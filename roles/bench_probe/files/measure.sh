#!/bin/sh
# shellcheck disable=SC2154
case $PARAM_TEST in
tcp_*) set -- "$LAYERCOST_SERVER" "$PARAM_PORT" ;;
copy_up) set -- /usr/local/share/layercost-probe 0 ;;
*) set -- ;;
esac
exec layercost-probe "$PARAM_TEST" "$PARAM_DURATION" "$size" "$@"
