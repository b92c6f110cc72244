# shellcheck shell=dash disable=SC2154
# The toolboxes as Docker images.
# Given: check_mode.

# import_tree DOCKER_HOST DIRECTORY IMAGE: makes an image of an unpacked toolbox.
import_tree() {
    "$2/.layercost/busybox" tar -c -C "$2" . | docker --host "$1" import --change 'LABEL layercost.lab=toolbox' - "$3"
}

# provide_image DOCKER_HOST DIRECTORY IMAGE: imports an unpacked toolbox, unless the daemon has it.
provide_image() {
    if docker --host "$1" image inspect "$3" >/dev/null 2>&1; then
        return 0
    fi
    [ "$check_mode" ] || must "import the toolbox into $1" import_tree "$@"
    say changed "$3"
}

# remove_images DOCKER_HOST: removes the toolboxes' images. It does nothing if the daemon does not answer.
remove_images() {
    local id
    for id in $(docker --host "$1" images --quiet --filter label=layercost.lab=toolbox 2>/dev/null); do
        [ "$check_mode" ] || must "remove the image $id" docker --host "$1" rmi "$id"
        say changed "$id"
    done
}
