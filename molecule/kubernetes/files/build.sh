#!/bin/sh
# Builds a node's root filesystem, and a local copy of Kubernetes such as kubernetes_files names.
# The programs are conda-forge's and Debian's. The images around them are ours, since no registry is used.
# Usage: build.sh DIRECTORY MIRROR CONDA-FORGE
# shellcheck disable=SC2016
set -eu
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
version=1.34.3

# fetch PACKAGE SHA256
fetch() {
    curl --fail --silent --show-error --location --retry 3 --output package "$conda/linux-64/$1-$version-h6950dcc_0.conda"
    echo "$2  package" | sha256sum --check --quiet
    unzip -p package 'pkg-*.tar.zst' | tar --extract --zstd bin
}

# image NAME ENTRYPOINT TREE
image() {
    mkdir image
    tar --create --file image/layer.tar --directory "$3" .
    printf '{"architecture": "amd64", "os": "linux", "config": {"Entrypoint": %s, "Env": ["PATH=%s"]}, %s}' \
        "$2" /usr/local/bin:/usr/sbin:/usr/bin \
        "\"rootfs\": {\"type\": \"layers\", \"diff_ids\": [\"sha256:$(sha256sum <image/layer.tar | cut -c-64)\"]}" >image/config.json
    echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"registry.k8s.io/$1\"], \"Layers\": [\"layer.tar\"]}]" >image/manifest.json
    tar --create --file "result/files/${1%:*}.tar" --directory image layer.tar config.json manifest.json
    rm -r image
}

conda=$3
mkdir -p result/files pause
fetch kubernetes-server 631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907
fetch kubernetes-node d1f62e267993e810823d9feecd9937b0295115d285a703e345630a9df4131c16
fetch kubernetes-client 1d64241b9bc5bd6513094543b98e19ce80918b9df392cee6e001aebaafadcc8e
mv bin/kubeadm bin/kubelet bin/kubectl result/files

# Debian 12's etcd lacks the probes that kubeadm sets up.
unshare --mount mmdebstrap --quiet --variant=extract --include=base-files,etcd-server,iptables \
    --keyring=/usr/share/keyrings/debian-archive-keyring.gpg trixie base "$2"
rm -rf base/usr/share base/var/cache base/var/lib/apt base/dev/*
image etcd:3.5.16-0 null base
rm base/usr/bin/etcd*
for program in iptables iptables-save iptables-restore ip6tables ip6tables-save ip6tables-restore; do
    ln -s xtables-nft-multi "base/usr/sbin/$program"
done
for program in kube-apiserver kube-controller-manager kube-proxy kube-scheduler; do
    install -D "bin/$program" "base/usr/local/bin/$program"
    image "$program:v$version" null base
    rm "base/usr/local/bin/$program"
done
cp "$(command -v busybox)" pause
image pause:3.10.1 '["/busybox", "sh", "-c", "trap exit TERM; /busybox sleep 2000000000 & wait"]' pause

# The node has no route out, so its apt finds what the roles kubernetes and host_kvm install in /srv/packages.
packages="containerd containernetworking-plugins iptables dnsmasq-base e2fsprogs libvirt-clients libvirt-daemon-system ovmf"
packages="$packages python3-libvirt python3-lxml qemu-system-x86 qemu-utils xorriso"
unshare --mount mmdebstrap --quiet --variant=apt --include=dbus,iproute2,openssh-server,python3,python3-apt,systemd-sysv \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook='chroot "$1" apt-get clean' \
    --customize-hook='chroot "$1" apt-get install -qq --download-only --no-install-recommends '"$packages" \
    --customize-hook='mkdir "$1/srv/packages" && mv "$1"/var/cache/apt/archives/*.deb "$1/srv/packages"' \
    --customize-hook='cd "$1/srv/packages" && dpkg-scanpackages . >Packages' \
    bookworm result/root "$2"
echo 'deb [trusted=yes] file:/srv/packages ./' >result/root/etc/apt/sources.list
: >result/root/etc/resolv.conf
# These would change the kernel that all nodes share with this computer.
for unit in systemd-sysctl.service systemd-modules-load.service systemd-binfmt.service systemd-pstore.service \
    getty.target systemd-logind.service timers.target; do
    ln -s /dev/null "result/root/etc/systemd/system/$unit"
done
mv result "$1"
