#!/bin/sh
# Makes the sys and proc of a host with two CPU policies, turbo and three swap areas, and a swapon and swapoff for them.
# Usage: make_tree.sh DIRECTORY
set -eu
tools=$(dirname "$(readlink -f "$0")")/swap.sh
mkdir -p "$1"
cd "$1"
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "$2" >"$1"
}

cpus=sys/devices/system/cpu
for policy in 0 1; do
    put "$cpus/cpufreq/policy$policy/affected_cpus" "$policy"
    put "$cpus/cpufreq/policy$policy/scaling_available_governors" 'performance powersave schedutil'
done
put $cpus/cpufreq/policy0/scaling_governor powersave
put $cpus/cpufreq/policy1/scaling_governor schedutil
put $cpus/intel_pstate/no_turbo 0
put proc/sys/kernel/random/boot_id first-boot
put proc/meminfo 'MemAvailable:    2097152 kB'
put proc/swaps 'Filename Type Size Used Priority
/areas/fast partition 4194304 1048576 10
/areas/old\040file file 4194304 0 -2
/areas/last file 4194304 0 -3'
for area in fast 'old file' last; do put "areas/$area" ''; done
mkdir -p bin
cp "$tools" bin/swapon
cp "$tools" bin/swapoff
