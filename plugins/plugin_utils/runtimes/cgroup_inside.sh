# shellcheck shell=dash
# The container's half of leaving its cgroups. cgroup_host.sh is the other half.

# leave_cgroups DIRECTORY: has the host move this shell out of the container's cgroups, through the pipes in that
# directory. It must be called before the shell starts any other process.
leave_cgroups() {
    local reply
    { echo >&5 && read -r reply <&6; } 6<"$1/left" 5>"$1/leave"
    if [ "$reply" != ok ]; then
        echo "The host could not take the process out of the container's cgroups." >&2
        exit 1
    fi
    echo "@seen cgroups left" >&2
}
