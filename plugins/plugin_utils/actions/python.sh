# shellcheck shell=dash disable=SC2154
# Finds a Python on a host that can run Ansible's modules.
# Reads: test, a program that fails in an unfit Python, and ends by printing "requests" or "plain".

# find_host_python CANDIDATE...: says which is the first fit one, its path, and whether it has the library requests.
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

# try_launcher PATH: says whether the launcher of the toolbox's Python is fit, or else its error.
try_launcher() {
    local output
    if output=$("$1" -c "$test" 2>&1); then
        say launcher "$1"
    else
        say launcher_error "$(printf '%s' "$output" | tr '\n' ' ')"
    fi
}
