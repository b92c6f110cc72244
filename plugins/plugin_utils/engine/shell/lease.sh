# shellcheck shell=dash disable=SC2154
# The lease of a machine. It is a symbolic link, so that one atomic call both takes and writes it. The link's text is
# the claim: "owner boot-id expiry". Expiry counts in seconds from boot, so no two clocks need agree.
# Reads: lease_dir, owner.

# read_clock: sets $boot to the boot id, and $now to the whole seconds since boot.
read_clock() {
    read -r boot </proc/sys/kernel/random/boot_id
    read -r now _ </proc/uptime
    now=${now%.*}
}

# is_held_by_other CLAIM [ABANDONED]: succeeds if the claim is in force, and its holder is neither $owner nor ABANDONED.
is_held_by_other() {
    local holder="${1%% *}"
    [ "$holder" != "$owner" ] && [ "$holder" != "${2-}" ] &&
        [ "${1#* }" = "$boot ${1##* }" ] && [ "${1##* }" -gt "$now" ]
}

# busy CLAIM: says who holds the lease, and ends the script.
busy() {
    say busy "${1%% *}"
    finish
}

# check_lease_free: if another holds the lease, says who and ends the script. It changes nothing.
check_lease_free() {
    local held
    read_clock
    if held=$(readlink "$lease_dir/lease") && is_held_by_other "$held"; then
        busy "$held"
    fi
}

# take_lease SECONDS [ABANDONED]: takes or renews the lease. If another holds it, says who and ends the script.
# ABANDONED is a holder that the controller knows to be gone, whose lease is taken over.
take_lease() {
    local lease="$lease_dir/lease" next="$lease_dir/layercost-next" claim held turn
    [ -d "$lease_dir" ] || must "make $lease_dir" mkdir -p "$lease_dir"
    read_clock
    claim="$owner $boot $((now + $1))"
    # The link $next names who waits for the lease. A run frees the lease for only milliseconds between trials, so
    # without that link a second run would never get it.
    if [ -L "$next" ] && ! holds_lease; then
        held=$(readlink "$next")
        if is_held_by_other "$held" "${2-}"; then
            busy "$held"
        fi
        rm -f "$next"
    fi
    if [ -d "$lease" ]; then
        abort "$lease is not a lease of the lab's. Choose another layercost_lease_dir."
    fi
    ln -s "$claim" "$lease" 2>/dev/null && return
    held=$(readlink "$lease") || { ln -s "$claim" "$lease" 2>/dev/null && return; } ||
        { [ -L "$lease" ] && busy unknown; } || abort "Cannot write the lease $lease."
    if is_held_by_other "$held" "${2-}"; then
        ln -sfn "$owner $boot $((now + 45))" "$next"
        busy "$held"
    fi
    # Of all who find the same dead lease, only one can make this directory, and that one replaces the lease.
    turn="$lease_dir/takeover-${held##* }-$((now / 60))"
    mkdir "$turn" 2>/dev/null || busy unknown
    [ "$(readlink "$lease")" = "$held" ] && ln -sfn "$claim" "$turn/claim" && mv -fT "$turn/claim" "$lease"
    rmdir "$turn"
    [ "$(readlink "$lease")" = "$claim" ] || busy unknown
}

# holds_lease: succeeds if the lease is $owner's.
holds_lease() {
    local held
    held=$(readlink "$lease_dir/lease") && [ "${held%% *}" = "$owner" ]
}

# release_lease: releases the lease, and fails if it was lost meanwhile.
release_lease() {
    if holds_lease; then
        rm -f "$lease_dir/lease"
    else
        fail "The machine's lease ran out during the trial, so something else may have run beside it."
    fi
}

# release_held_lease: releases the lease, and does nothing if it was lost.
release_held_lease() {
    if holds_lease; then
        release_lease
    fi
}
