# shellcheck shell=dash
# Reads the CPU time of a host and of each of its processes. engine/trial/disturbance.py compares two such readings.

# say_cpu_times FACT: says, on one line: this shell's pid, the seconds since boot, and the busy and the stolen ticks of
# all CPUs. Then, for each process that is no kernel thread, "pid,parent,state,start,ticks,name". Its ticks include
# those of the children that it has waited for.
say_cpu_times() {
    awk -v fact="$1" -v shell=$$ 'BEGIN {
        getline <"/proc/uptime"
        printf "@%s %s %s", fact, shell, $1
        getline <"/proc/stat"
        printf " %.0f %.0f", $2 + $3 + $4 + $7 + $8, $9
        for (i = 1; i < ARGC; i++) {
            # A process may have ended since the shell listed it.
            found = (getline line <ARGV[i]) > 0
            close(ARGV[i])
            if (!found || !match(line, /\(.*\) /))
                continue
            name = substr(line, RSTART + 1, RLENGTH - 3)
            if (split(substr(line, RSTART + RLENGTH), field, " ") < 20)
                continue
            is_kernel_thread = int(field[7] / 2097152) % 2
            if (is_kernel_thread)
                continue
            # A killed server that waits for its disk to let go is no zombie yet, but has lost its parent like one.
            is_exiting = int(field[7] / 4) % 2
            state = is_exiting ? "Z" : field[1]
            gsub(/[^A-Za-z0-9._-]/, "_", name)
            ticks = field[12] + field[13] + field[14] + field[15]
            printf " %d,%s,%s,%s,%.0f,%s", line, field[2], state, field[20], ticks, name
        }
        print ""
    }' /proc/[0-9]*/stat
}
