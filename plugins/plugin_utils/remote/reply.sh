# shellcheck shell=dash
# How a script answers the controller. remote/script.py reads it.

# sudo and doas shorten PATH, and some systems keep Docker's client outside it.
PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin:/snap/bin
LC_ALL=C
export PATH LC_ALL

say() {
    printf '@%s %s\n' "$1" "$2"
}

# send NAME: answers with standard input, byte for byte.
send() {
    say file "$1"
    base64
    echo @end
}

fail() {
    say error "$(printf '%s' "$*" | tr '\n' ' ')"
    return 1
}

finish() {
    echo @done
    exit 0
}

abort() {
    fail "$@"
    finish
}

# must WHAT COMMAND...: runs the command, and aborts with its output if it fails.
must() {
    local what="$1" output
    shift
    output=$("$@" 2>&1) || abort "Cannot $what: $output"
}
