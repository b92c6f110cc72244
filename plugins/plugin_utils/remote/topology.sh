# shellcheck shell=dash

# say_allowed_cpus: says the CPUs of process 1. This shell has inherited those of the login or the controller.
say_allowed_cpus() {
    say allowed_cpus "$(awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/1/status)"
}

# say_memory: says the KiB of memory.
say_memory() {
    say memory "$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)"
}

# send_topology: sends a line PATH:VALUE for each of the kernel's files about cores, NUMA nodes and caches.
send_topology() {
    local cpu=/sys/devices/system/cpu/cpu
    grep -sH . "$cpu"[0-9]*/topology/thread_siblings_list /sys/devices/system/node/node[0-9]*/cpulist \
        "$cpu"[0-9]*/cache/index*/level "$cpu"[0-9]*/cache/index*/size "$cpu"[0-9]*/cache/index*/shared_cpu_list |
        send_text topology
}
