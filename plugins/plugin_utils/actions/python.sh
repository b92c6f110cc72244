# shellcheck shell=dash disable=SC2154
# Which Python a host has.
# Given: test, a program that fails in an unfit Python, and ends by printing "requests" or "plain".

# find_host_python CANDIDATE...: the first that is fit.
find_host_python() {
    local candidate path output
    for candidate; do
        path=$(command -v "$candidate") || continue
        output=$("$path" -c "$test" 2>/dev/null) || continue
        case $output in
        *requests) say requests yes ;;
        *plain) ;;
        *) continue ;;
        esac
        say candidate "$candidate"
        say own "$path"
        return
    done
}

# try_launcher PATH
try_launcher() {
    local output
    if output=$("$1" -c "$test" 2>&1); then
        say launcher "$1"
    else
        say launcher_error "$(printf '%s' "$output" | tr '\n' ' ')"
    fi
}
