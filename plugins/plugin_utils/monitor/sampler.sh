# shellcheck shell=dash disable=SC2154,SC3028,SC3045
# Samples a machine until the trial ends this process. monitor/sampler_output.py reads the lines that it prints.
# Once it runs, it starts no further process except ipmitool, so that it costs the benchmark little.
# Given: sysfs, interval, and if they are wanted xen, bmc_interval and per_cpu: "all", or the numbers of the CPUs of
# which the busiest is sampled. With procfs, it also reads the counters of counters.sh.

# about KEY VALUE...: prints a fact that does not change, such as the number of CPUs.
about() {
    echo "about $EPOCHREALTIME $*"
}

# first FILE: leaves its first line in $line.
first() {
    line=
    read -r line 2>/dev/null <"$1"
}

# pause SECONDS: sleeps without a new process, by reading from the named pipe `gate`, to which nothing is written.
pause() {
    read -r -t "$1" _ <&5
}

# tick: prints the time once in each interval, for ever. read_files takes a sample at each line.
tick() {
    while first /proc/uptime; do
        echo "tick $EPOCHREALTIME ${line%% *}"
        pause "$interval"
    done
}

# list_devices: prints the disks and NICs to read. Only physical ones: what passes a partition, a RAID, a bridge or a
# guest's port passes one of them too.
list_devices() {
    local device
    for device in block/*; do
        # An NVMe drive that can have several paths is counted on those, and by older kernels only there.
        set -- "${device%n*}"c[0-9]*n"${device##*n}"
        if [ -e "$device/device" ] && [ ! -e "$1" ]; then
            echo "disk $device/stat"
        fi
    done
    for device in class/net/*; do
        case ${device##*/} in
        vif[0-9]*) ;;
        *) [ ! -e "$device/device" ] || echo "nic $device/statistics" ;;
        esac
    done
}

# list_frequencies: prints the files of at most 16 CPUs' frequencies, since a kernel may interrupt each CPU to ask it.
list_frequencies() {
    local file every number=0
    set -- devices/system/cpu/cpufreq/policy*/scaling_cur_freq
    every=$((($# + 15) / 16))
    for file; do
        if [ -r "$file" ] && [ $((number % every)) = 0 ]; then
            echo "frequency $file"
        fi
        number=$((number + 1))
    done
}

# list_rapl: prints the files of the CPU's energy counters.
list_rapl() {
    local zone name
    if first devices/system/cpu/modalias; then
        about cpu "${line%%:feature*}" >&4
    fi
    for zone in class/powercap/intel-rapl*:*; do
        first "$zone/name" || continue
        name=$line
        first "$zone/max_energy_range_uj"
        about "${zone##*/}" "$name" "$line" >&4
        echo "file $zone/energy_uj ${zone##*/}"
    done
}

# list_hwmon: prints the files of the other sensors of power and energy.
# Of a sensor that gives a mean, it also tells over how many milliseconds.
list_hwmon() {
    local file chip sensor
    for chip in class/hwmon/hwmon*; do
        for file in "$chip"/power*_input "$chip"/power*_average "$chip"/energy*_input "$chip"/device/power*_average; do
            sensor=${file%_*}
            [ -r "$file" ] || continue
            if [ "$file" != "${sensor}_input" ] && [ -r "${sensor}_input" ]; then
                continue
            fi
            first "$chip/name" || first "$chip/device/name"
            set -- "$line"
            first "${sensor}_label"
            about "${chip##*/}.${sensor##*/}" "$1 ${line:-${sensor##*/}}|$(readlink "$chip/device")" >&4
            if [ "$file" = "${sensor}_average" ]; then
                first "${file}_interval"
                about "averaging.${chip##*/}.${sensor##*/}" "$line" >&4
            fi
            echo "file $file ${chip##*/}.${sensor##*/}"
        done
    done
}

# read_files FEED: reads the lines of the list_ functions, and then those of tick. For each tick it prints one sample,
# which starts with the word FEED.
read_files() {
    awk -v feed="$1" -v per_cpu="${per_cpu-}" '
        function first(path,    line) { getline line <path; close(path); return line }
        function whole(key, number) { return sprintf(" %s=%.0f", key, number) }
        function busy(f) { return f[2] + f[3] + f[4] + f[7] + f[8] }
        function ticks(f) { return busy(f) + f[5] + f[6] + f[9] }
        function cpu(    line, f, text, share, most) {
            while ((getline line <"/proc/stat") > 0 && split(line, f) && f[1] ~ /^cpu/) {
                if (f[1] == "cpu") text = whole("busy", busy(f)) whole("steal", f[9]) whole("ticks", ticks(f))
                if (per_cpu == "") break
                if (per_cpu != "all" && !index(" " per_cpu " ", " " substr(f[1], 4) " ")) continue
                share = ticks(f) > had[f[1]] ? (busy(f) - used[f[1]]) / (ticks(f) - had[f[1]]) : 0
                if (share > most) most = share
                used[f[1]] = busy(f); had[f[1]] = ticks(f)
            }
            close("/proc/stat")
            return text (per_cpu != "" ? whole("busiest", 100 * most) : "")
        }
        function memory(    line, f, total, text) {
            while (!text && (getline line <"/proc/meminfo") > 0 && split(line, f)) {
                if (f[1] == "MemTotal:") total = f[2]
                if (f[1] == "MemAvailable:") text = whole("memory", 1024 * (total - f[2]))
            }
            close("/proc/meminfo")
            return text
        }
        function devices(    i, f, a, b, text) {
            for (i = 1; i <= n["disk"]; i++) { split(first(at["disk", i]), f); a += 512 * f[3]; b += 512 * f[7] }
            if (n["disk"]) text = whole("read", a) whole("written", b)
            a = b = 0
            for (i = 1; i <= n["nic"]; i++) { a += first(at["nic", i] "/rx_bytes"); b += first(at["nic", i] "/tx_bytes") }
            if (n["nic"]) text = text whole("received", a) whole("sent", b)
            a = b = 0
            for (i = 1; i <= n["frequency"]; i++) if ((f[1] = first(at["frequency", i])) + 0) { a += f[1]; b++ }
            return text (b ? whole("khz", a / b) : "")
        }
        $1 != "tick" { at[$1, ++n[$1]] = $2; keys[$2] = $3; next }
        {
            text = ""
            for (i = 1; i <= n["file"]; i++) {
                value = first(at["file", i])
                gsub(/[ \t]/, "_", value)
                text = text " " keys[at["file", i]] "=" value
            }
            # Ticks queue up behind a slow sensor, and then tell an earlier time.
            late = first("/proc/uptime") - $3
            if (late < 0.025) late = 0
            printf "%s %.6f %.2f%s\n", feed, $2 + late, $3 + late, text (feed == "proc" ? cpu() memory() devices() : "")
            fflush()
        }'
}

# stamp FEED: prints each line of its input after the word FEED and the time.
stamp() {
    while read -r line; do
        echo "$1 $EPOCHREALTIME $line"
    done
}

# sample: the sampler itself.
sample() {
    local sensors slot="$PWD"
    exec 4>&1 5<>gate
    # A benchmark that fills every CPU must not delay a reading.
    renice -15 -p $$ >/dev/null 2>&1
    cd "$sysfs" || { about error "It has no directory $sysfs." && exit; }
    if [ "${procfs-}" ]; then
        count "$slot" &
    fi
    if [ "${bmc_interval-}" ]; then
        while :; do
            ipmitool dcmi power reading 2>&1 || echo failed
            pause "$bmc_interval"
        done | stamp bmc &
    fi
    # Some sensors take their time, so they have a feed of their own.
    sensors=$(list_hwmon)
    [ -z "$sensors" ] || { echo "$sensors" && tick; } | read_files hwmon &
    if [ "${xen-}" ]; then
        # dom0's /proc/stat knows nothing of the guests.
        about hypervisor xen
        about cpus "$(xl info nr_cpus)"
        xentop --batch --full-name --delay=1 2>&1 | stamp xentop &
        { list_devices; tick; } | read_files proc
    else
        about cpus "$(grep -c '^cpu[0-9]' /proc/stat)"
        { list_devices; list_frequencies; list_rapl; tick; } | read_files proc
    fi
}
