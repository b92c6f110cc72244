# shellcheck shell=dash
# The pods of a cluster that the lab made are not other people's containers. That cluster has a containerd of its own.

# count_own_pods: adds their number to own_workloads.
count_own_pods() {
    local file count
    # shellcheck disable=SC2013
    count=$(for file in $(grep -sl '^containerd-shim' /proc/[0-9]*/comm); do
        tr '\0' '\n' 2>/dev/null <"${file%comm}cmdline"
    done | grep -cx /run/layercost-kubernetes/containerd.sock)
    own_workloads=$((own_workloads + count))
}
