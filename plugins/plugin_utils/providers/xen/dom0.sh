# shellcheck shell=dash
# Whether a Linux host is Xen's dom0. spec.py reads the facts.

# observe_xen: says the domain's Xen capabilities and its UUID, where the kernel has them.
observe_xen() {
    if [ -r /proc/xen/capabilities ]; then
        say xen "$(head -n 1 /proc/xen/capabilities 2>/dev/null)"
    fi
    if [ -r /sys/hypervisor/uuid ]; then
        say xen_uuid "$(head -n 1 /sys/hypervisor/uuid 2>/dev/null)"
    fi
}
