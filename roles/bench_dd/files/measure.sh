#!/bin/sh
# dd prints a rate even when it fails, so its report is passed on only if all went well.
set -eu

# Without fullblock, a short read would count as a whole block.
set -- bs="$PARAM_BLOCK_SIZE" count="$PARAM_SIZE" iflag=count_bytes,fullblock

case $PARAM_SOURCE.$PARAM_TEST in
prepared.*) set -- if=source "$@" ;;
kernel.disk) set -- if=/dev/zero "$@" ;;
kernel.cpu) set -- if=/dev/urandom "$@" ;;
esac

write_file() {
    dd of=copy conv=fdatasync "$@"
}

# The status of a pipe is that of its last program, so dd's has to travel apart.
digest() {
    status=$({ {
        dd "$@" && echo 0 >&3
    } | md5sum >/dev/null; } 3>&1) && [ "$status" = 0 ]
}

case $PARAM_TEST in
disk) work=write_file ;;
cpu) work=digest ;;
esac

# The report is kept in memory, as a full disk would have no room for it.
if ! report=$("$work" "$@" 2>&1); then
    printf '%s\n' "$report" | grep -v -e ' records ' -e ' copied, ' >&2 || echo "dd: it was ended early" >&2
    exit 1
fi
printf '%s\n' "$report"
