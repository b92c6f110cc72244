# shellcheck shell=dash
# The parts of a Linux host's survey that belong to no runtime or provider. It is read after remote/survey.sh.

# survey_tuning: sends the files by which module_utils/_tuning/knobs.py tells whether a host can be tuned.
survey_tuning() {
    local cpu=/sys/devices/system/cpu
    copy_files "$cpu"/cpufreq/policy*/affected_cpus "$cpu"/cpufreq/policy*/scaling_available_governors \
        "$cpu"/cpufreq/policy*/scaling_governor "$cpu/cpufreq/boost" "$cpu/intel_pstate/no_turbo" \
        /sys/kernel/mm/transparent_hugepage/enabled
}

# survey_trials LEASE-DIRECTORY: says whether a trial runs there, or an interrupted one has left processes.
survey_trials() {
    say trial_processes "$(find "$1/layercost-processes" -mindepth 1 -maxdepth 1 2>/dev/null | wc -l)"
}

# survey_security: says which security module the kernel enforces.
survey_security() {
    say_file selinux /sys/fs/selinux/enforce
    say_file apparmor /sys/module/apparmor/parameters/enabled
}

# survey_own_guests: says whether any of the lab's guests runs, or is paused.
survey_own_guests() {
    local file
    for file in $(supervisor_files); do
        if tr '\0' '\n' 2>/dev/null <"${file%comm}cmdline" | grep -q /layercost-guests/layercost-; then
            say lab_guest_runs yes
        fi
    done
}
