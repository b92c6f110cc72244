# shellcheck shell=dash
# Looks at a host before anything is installed on it, for the playbook preflight. survey.py reads the answers.
# These functions change nothing, and use only what even a small BusyBox has.

# say_programs NAME...: says the path of each program, which is empty if the host lacks it.
say_programs() {
    local name
    for name; do
        say "program.$name" "$(command -v "$name")"
    done
}

# say_paths PATH...: says each one that exists, with the KiB that it takes if it is a directory.
say_paths() {
    local path
    for path; do
        if [ -e "$path" ]; then
            printf '%s\n' "$(du -skx "$path/" 2>/dev/null | awk '{ print $1 }') $path"
        fi
    done | send_text paths
}

# copy_files PATH...: sends each of these text files that exists, under its path.
copy_files() {
    local path
    for path; do
        if [ -f "$path" ]; then
            # shellcheck disable=SC2094
            send_text "$path" <"$path" 2>/dev/null
        fi
    done
}

# note_files PATH...: sends an empty file for each of these that exists.
note_files() {
    local path
    for path; do
        if [ -e "$path" ]; then
            send_text "$path" </dev/null
        fi
    done
}

# survey_directory FACT DIRECTORY: says which filesystem it is on, or would be on once it is made. The facts are those
# of observe_directory, with the mount's options. FACT.is_closed says that they are of a directory further up, since
# root cannot enter this one, as on NFS.
survey_directory() {
    local path="$2"
    case $path in /*) ;; *) path=$PWD/$path ;; esac
    while [ "$path" ] && ! (cd "$path") 2>/dev/null; do
        if [ -d "$path" ]; then
            say "$1.is_closed" yes
        fi
        path=${path%/*}
    done
    path=$(cd "${path:-/}" && pwd -P)
    say "$1.path" "$2"
    # A filesystem's name may hold spaces, so the columns are found from that of the percentage.
    df -Pk "$path" | fact=$1 awk 'NR == 2 {
        for (i = 5; i < NF && $i !~ /^([0-9]+%|-)$/; i++);
        printf "@%s.size %.0f\n@%s.free %.0f\n", ENVIRON["fact"], $(i - 3) * 1024, ENVIRON["fact"], $(i - 1) * 1024
    }'
    path=$path/ fact=$1 awk '
        { point = $5; gsub(/\\040/, " ", point); sub(/\/?$/, "/", point) }
        index(ENVIRON["path"], point) == 1 && length(point) >= longest {
            longest = length(point); device = $3; options = $6; filesystem = $(NF - 2) " " $(NF - 1)
        }
        END {
            fact = "@" ENVIRON["fact"]
            print fact ".device", device; print fact ".filesystem", filesystem; print fact ".options", options
        }' /proc/self/mountinfo
}

# survey_modules NAME...: says of each kernel module whether it is `present` or `missing`. It says nothing where the
# kernel keeps no list of its modules.
survey_modules() {
    local name lists
    lists=/lib/modules/$(uname -r)
    for name; do
        if [ -d "/sys/module/$name" ] || grep -qsw "$name" /proc/filesystems ||
            cat "$lists/modules.builtin" "$lists/modules.dep" 2>/dev/null | tr - _ | grep -q "^[^:]*/$name\.ko"; then
            say "module.$name" present
        elif [ -f "$lists/modules.dep" ] && [ -f "$lists/modules.builtin" ]; then
            say "module.$name" missing
        fi
    done
}

# survey_network: sends the host's IPv4 addresses and routes, its interfaces, and the ports that are in use.
survey_network() {
    local interface
    awk '$1 == "/32" && $3 == "LOCAL" { print " inet", address } { address = $2 }' /proc/net/fib_trie | send_text addresses
    awk 'NR > 1 { print $1, $2, $8 }' /proc/net/route | send_text routes
    for interface in /sys/class/net/*; do
        printf '%s %s\n' "${interface##*/}" "$([ -d "$interface/bridge" ] && echo bridge)"
    done | send_text interfaces
    # The state 0A is that of a socket which listens.
    cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '$4 == "0A" { print $2 }' | send_text ports.tcp
    cat /proc/net/udp /proc/net/udp6 2>/dev/null | awk '$4 == "07" { print $2 }' | send_text ports.udp
}

# survey_workloads: sends the process id and the command line of each container's or VM's supervisor.
survey_workloads() {
    local file
    for file in $(supervisor_files); do
        file=${file%/comm}
        printf '%s\t%s\n' "${file##*/}" "$(tr '\0\n' '\t ' 2>/dev/null <"$file/cmdline")"
    done | send_text workloads
}
