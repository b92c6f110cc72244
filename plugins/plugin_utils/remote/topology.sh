# shellcheck shell=dash

# send_topology: sends a line PATH:VALUE for each of the kernel's files about cores, NUMA nodes and caches.
send_topology() {
    local cpu=/sys/devices/system/cpu/cpu
    grep -sH . "$cpu"[0-9]*/topology/thread_siblings_list /sys/devices/system/node/node[0-9]*/cpulist \
        "$cpu"[0-9]*/cache/index*/level "$cpu"[0-9]*/cache/index*/size "$cpu"[0-9]*/cache/index*/shared_cpu_list |
        send topology
}
