# shellcheck shell=dash
# Runs in a guest that is booting.

# check_docker_answers: prints why the guest is not ready, or nothing.
check_docker_answers() {
    if ! [ -S /var/run/docker.sock ] || ! docker version >/dev/null 2>&1; then
        echo "Its Docker does not answer."
    fi
}
