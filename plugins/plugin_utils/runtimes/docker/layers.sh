# shellcheck shell=dash
# Finds where a Docker daemon keeps its containers' layers.

# layers_directory DATA-DIRECTORY INFO: prints it, given the daemon's data directory and its `docker info` as JSON.
# With containerd's image store, the layers are in containerd's root. That is below the data directory only if
# containerd is the daemon's own.
layers_directory() {
    local root
    case $2 in
    *io.containerd.snapshotter*) ;;
    *) echo "$1" && return ;;
    esac
    if [ -d "$1/containerd" ]; then
        echo "$1/containerd"
    else
        root=$(sed -n "s/^root *= *[\"']\(.*\)[\"'].*/\1/p" /etc/containerd/config.toml 2>/dev/null)
        echo "${root:-/var/lib/containerd}"
    fi
}
