# shellcheck shell=dash disable=SC2154,SC3028,SC3045
# The part of the sampler that reads a machine's counters at the edges of a trial's measured window. It uses sampler.sh.
# monitor/counters.py reads the lines that it prints.
# A reading is taken whenever a line arrives on the named pipe `marks`, to which engine/shell/supervisor.sh writes.
# Given: procfs, perf_events, perf_milliseconds (its interval), and if they are wanted:
#   counter_interval  the seconds between further readings, for a window whose edges are marked on another host
#   quota_side        "measure" or "server", the processes that have a CPU quota, and quota_count, their number
#   list_guests       the name of a provider's function that prints the files of its guests' counters, in these forms:
#                       ticks COUNTER FACTOR FILE   adds the CPU time in a stat file of /proc, times FACTOR
#                       number COUNTER FACTOR FILE  adds the number in the file, times FACTOR

# find_limited PREFIX: prints the directory in /proc of one process of each container whose name begins so, unless it
# has done that before. engine/shell/entry.sh has left a file with that name in the container's /tmp.
find_limited() {
    local file
    for file in "$procfs"/[0-9]*/root/tmp/."$1"*; do
        case $limited in
        *" ${file##*/} "*) continue ;;
        esac
        if [ -e "$file" ]; then
            limited="$limited ${file##*/} "
            limited_count=$((limited_count + 1))
            echo "limited ${file%/root/tmp/*}"
        fi
    done
}

# await_marks ATTEMPT: prints the time at each mark and after each interval, for ever.
await_marks() {
    local limited='' limited_count=0
    while :; do
        read -r ${counter_interval:+-t "$counter_interval"} _ <&6
        if [ "$limited_count" -lt "${quota_count:-0}" ]; then
            find_limited "layercost-$1-$quota_side"
        fi
        echo "tick $EPOCHREALTIME"
    done
}

# has_pmu: succeeds if the CPU has hardware counters. Those of hybrid and ARM CPUs list the cores that they are on.
has_pmu() {
    set -- bus/event_source/devices/*/cpus
    [ -e bus/event_source/devices/cpu ] || [ -e "$1" ]
}

# start_perf: starts the host's perf, or else tells what the machine lacks. perf cannot be made to print at a mark.
start_perf() {
    if ! has_pmu; then
        about perf no_pmu
    elif ! command -v perf >/dev/null; then
        about perf not_installed
    else
        LC_ALL=C perf stat -a -x , -I "$perf_milliseconds" -e "$perf_events" 2>&1 | stamp perf &
    fi
}

# read_counters: reads the lines of the provider's function, and then those of await_marks. For each tick it prints one
# reading. A counter that cannot be read is left out.
read_counters() {
    awk -v procfs="$procfs" -v quota_count="${quota_count:-0}" '
        function first(path,    line) { getline line <path; close(path); return line }
        function whole(key, number) { return sprintf(" %s=%.0f", key, number) }
        function cpu(    path, line, f, text) {
            path = procfs "/stat"
            if ((getline line <path) > 0 && split(line, f) > 10) {
                # The file counts the time in guests as user time too.
                text = whole("user_time", f[2] + f[3] - f[10] - f[11]) whole("system_time", f[4] + f[7])
                text = text whole("softirq_time", f[8]) whole("guest_time", f[10] + f[11])
            }
            while ((getline line <path) > 0 && line !~ /^ctxt /) continue
            close(path)
            return text (line ~ /^ctxt / ? " context_switches=" substr(line, 6) : "")
        }
        function faults(    path, line, all, text) {
            path = procfs "/vmstat"
            while (!text && (getline line <path) > 0) {
                if (index(line, "pgfault ") == 1) all = substr(line, 9)
                else if (all != "" && index(line, "pgmajfault ") == 1)
                    text = whole("minor_faults", all - substr(line, 12)) " major_faults=" substr(line, 12)
            }
            close(path)
            return text
        }
        function pressure(resource,    line) {
            line = first(procfs "/pressure/" resource)
            return sub(/^some .* total=/, "", line) ? " " resource "_pressure=" line : ""
        }
        function cgroup_of(process,    path, line, f, version_1, version_2) {
            path = process "/cgroup"
            while ((getline line <path) > 0) {
                split(line, f, ":")
                sub(/^[^:]*:[^:]*:/, "", line)
                if (index("," f[2] ",", ",cpu,")) version_1 = "fs/cgroup/" f[2] line
                if (f[1] == 0) version_2 = "fs/cgroup" line
            }
            close(path)
            return version_1 ? version_1 : version_2
        }
        # Some runtimes keep their processes below the cgroup that has the quota.
        function with_quota(cgroup,    above) {
            for (above = cgroup; above ~ /^fs\/cgroup/; sub(/\/[^\/]*$/, "", above))
                if (first(above "/cpu.max") + 0 > 0 || first(above "/cpu.cfs_quota_us") + 0 > 0) return above
            return cgroup
        }
        function throttling(    cgroup, path, line, f, sum, missing) {
            for (cgroup in cgroups) {
                path = cgroup "/cpu.stat"
                missing++
                while ((getline line <path) > 0 && split(line, f)) {
                    if (f[1] == "throttled_usec") { sum += f[2]; missing-- }
                    if (f[1] == "throttled_time") { sum += f[2] / 1000; missing-- }
                }
                close(path)
            }
            return limited && limited == quota_count && !missing ? whole("throttled_time", sum) : ""
        }
        function guests(    i, line, f, sums, failed, name, text) {
            for (i = 1; i <= files; i++) {
                line = first(paths[i])
                if (line == "") failed[names[i]] = 1
                if (forms[i] == "ticks" && sub(/.*\) /, "", line) && split(line, f)) line = f[12] + f[13]
                sums[names[i]] += factors[i] * line
            }
            for (name in sums) if (!(name in failed)) text = text whole(name, sums[name])
            return text
        }
        $1 == "limited" { cgroups[with_quota(cgroup_of(substr($0, 9)))] = 1; limited++ }
        $1 == "ticks" || $1 == "number" {
            forms[++files] = $1; names[files] = $2; factors[files] = $3
            paths[files] = substr($0, length($1 $2 $3) + 4)
        }
        $1 == "tick" {
            # The cgroup comes first, since it goes with its container soon after the last mark.
            text = throttling() cpu() faults() pressure("cpu") pressure("io") pressure("memory") guests()
            print "counters", $2 text
            fflush()
        }'
}

# count SLOT: takes the readings. The sampler's slot is named after the attempt, and /sys is the working directory.
count() {
    local name="${1##*/}"
    mkfifo "$1/marks" && exec 6<>"$1/marks" || return
    start_perf
    { ${list_guests-}; await_marks "${name%-monitor-*}"; } | read_counters
}
