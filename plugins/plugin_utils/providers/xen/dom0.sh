# shellcheck shell=dash
# Whether a Linux host is Xen's dom0. spec.py reads the facts.

# observe_xen: says the domain's Xen capabilities and its UUID, where the kernel has them.
# dom0 also says how many CPUs its machine has, and their governor and turbo, which are Xen's.
observe_xen() {
    if [ -r /proc/xen/capabilities ]; then
        say xen "$(head -n 1 /proc/xen/capabilities 2>/dev/null)"
    fi
    if [ -r /sys/hypervisor/uuid ]; then
        say xen_uuid "$(head -n 1 /sys/hypervisor/uuid 2>/dev/null)"
        say machine_cpus "$(xl info nr_cpus 2>/dev/null)"
        xenpm get-cpufreq-para 0 2>/dev/null | awk '
            $1 == "current_governor" { print "governor", $NF }
            $1 == "turbo" { print "boost", $NF == "enabled" }
        ' | while read -r fact value; do say "$fact" "$value"; done
    fi
}
