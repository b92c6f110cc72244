# shellcheck shell=dash
# The images in the containerd that a node's kubelet uses.

# find_containerd: sets $ctr and $socket, or fails if there is no containerd.
# The system's own containerd is tried last, since it may be only Docker's.
find_containerd() {
    for socket in /run/layercost-kubernetes/containerd.sock /run/k3s/containerd/containerd.sock /run/k0s/containerd.sock \
        /var/snap/microk8s/common/run/containerd.sock /run/containerd/containerd.sock; do
        [ -S "$socket" ] || continue
        for ctr in ctr 'k3s ctr' 'k0s ctr' /var/lib/rancher/rke2/bin/ctr microk8s.ctr; do
            if command -v "${ctr% *}" >/dev/null; then
                return 0
            fi
        done
    done
    return 1
}

# images ARGUMENT...: runs `ctr images` in the kubelet's namespace. find_containerd must have run.
images() {
    $ctr --address "$socket" --namespace k8s.io images "$@"
}

# probe IMAGE: says `present` if containerd has the image.
probe() {
    local found
    find_containerd || abort "It has no containerd with ctr to import an image into. Set kubernetes_registry."
    found=$(output_of images ls --quiet "name==$1") || abort "Cannot list containerd's images: $found"
    if [ "$found" = "$1" ]; then
        say present yes
    fi
}

# import ARCHIVE: imports the image in an archive.
import() {
    find_containerd || abort "Its containerd does not run."
    must "import the image" images import "$1"
}

# pin IMAGE: keeps the kubelet from removing the image when the disk fills, since it could not be pulled again.
pin() {
    must "pin the image" images label "$1" io.cri-containerd.pinned=pinned
}

# remove_images PREFIX: removes the images whose names start with the prefix, with every other name of their digests.
remove_images() {
    local name
    find_containerd || return 0
    for name in $(images ls 2>/dev/null | awk -v prefix="$1" '
        { digest[$1] = $3 }
        index($1, prefix) == 1 { ours[$3] }
        END { for (name in digest) if (digest[name] in ours) print name }'); do
        # shellcheck disable=SC2154
        [ "$check_mode" ] || images rm "$name" >/dev/null 2>&1
        say changed "$name"
    done
}
