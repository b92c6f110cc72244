# shellcheck shell=dash disable=SC2154
# Checks a Docker daemon before a run, and says what it is. It is read after engine/shell/observe.sh.

# ask FACT PROBLEM DOCKER-ARGUMENT...: says the daemon's answer as a fact, and leaves it in $answer too.
# If the command fails, the script ends with "Docker at URL PROBLEM".
ask() {
    local fact="$1" problem="$2"
    shift 2
    answer=$(timeout 120 docker --host "$daemon" "$@" 2>/dev/null) ||
        abort "Docker at $daemon $problem. Run the playbook $remedy." \
            "$(timeout 10 docker --host "$daemon" "$@" 2>&1 >/dev/null)"
    say "docker$index.$fact" "$answer"
}

# observe_daemon INDEX SOCKET: says the daemon's version and settings, and where its data and its layers lie.
# The functions below ask the daemon that this was last called for.
observe_daemon() {
    local info layers
    index=$1 daemon=$2
    ask version "does not answer" version --format '{{.Server.Version}}'
    ask info "does not answer" info --format '{{json .}}'
    info=$answer
    ask data.path "does not answer" info --format '{{.DockerRootDir}}'
    [ -d "$answer" ] || abort "Docker at $daemon keeps its data in $answer, which is not on this host."
    observe_directory "docker$index.data" "$answer"
    layers=$(layers_directory "$answer" "$info")
    [ -d "$layers" ] || layers=$answer
    observe_directory "docker$index.layers" "$layers"
    # Containers that an interrupted run has left are the lab's own.
    own_workloads=$((own_workloads + $(docker --host "$daemon" ps --quiet --filter label=layercost.lab=trial | wc -l)))
}

# observe_image FAMILY: says the id of the image of the toolbox that the host has of that family.
observe_image() {
    local name
    name=$(readlink "$toolbox_dir/$1")
    ask "image.$1" "lacks the toolbox $1" image inspect --format '{{.Id}}' "localhost/layercost-$1:${name##*-}"
}

# observe_volume STORAGE NAME: says on which filesystem a volume lies, and marks it so that a trial can recognize it.
observe_volume() {
    ask "$1.path" "lacks the volume $2" volume inspect --format '{{.Mountpoint}}' "$2"
    mark "$1" "$answer"
    observe_directory "docker$index.$1" "$answer"
}

# observe_data_container NAME: ends the script unless that container exists and has never run.
observe_data_container() {
    ask data_container.state "lacks the container $1" container inspect --format '{{.State.Status}}' "$1"
    [ "$answer" = created ] || abort "The data container $1 must never run, and it is $answer. Remove it, and provision."
}

# observe_network NAME DRIVER: ends the script unless that network exists and has that driver.
observe_network() {
    ask "network.$1" "lacks the network $1" network inspect --format '{{.Driver}}' "$1"
    [ "$answer" = "$2" ] || abort "The network $1 has the driver $answer, not $2."
}
