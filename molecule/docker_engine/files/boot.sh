#!/bin/sh
# The first process of a scratch root. Usage: boot.sh [alpine|rocky9|rocky10]
set -eu

# An engine writes to the settings of its network namespace, and to the cgroups below this root's own.
for mount in /proc/sys $(findmnt --list --noheadings --types cgroup,cgroup2 --output TARGET); do
    mount -o remount,bind,rw "$mount"
done

# Under cgroup v2, a cgroup that has processes of its own cannot hand controllers to containers.
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    mkdir /sys/fs/cgroup/init
    echo $$ >/sys/fs/cgroup/init/cgroup.procs
fi

if [ -n "${1:-}" ]; then
    rm /etc/debian_version /etc/os-release /usr/lib/os-release /usr/bin/apt-get
    mkdir -p /run/openrc
    echo default >/run/openrc/softlevel
fi

case ${1:-} in
'')
    # With an init system in a runlevel, Debian's packages start their services as on a real host.
    printf '#!/bin/sh\necho N 2\n' >/sbin/runlevel
    chmod +x /sbin/runlevel
    ln -s /bin/true /sbin/init
    # Docker's init script would mount more cgroups, and raise limits that a container cannot.
    echo 'cgroup /sys/fs/cgroup tmpfs noauto 0 0' >>/etc/fstab
    echo 'ulimit() { :; }' >/usr/lib/lsb/init-functions.d/99-scratch
    ;;
alpine)
    printf 'NAME="Alpine Linux"\nID=alpine\nVERSION_ID=3.22.0\n' >/etc/os-release
    echo 3.22.0 >/etc/alpine-release
    install /srv/scratch/apk /sbin/apk
    rm /usr/bin/dnf /usr/bin/python3*
    mkdir -p /etc/apk
    : >/etc/apk/world
    useradd --create-home alpine
    echo 'permit nopass alpine' >/etc/doas.conf
    ;;
rocky*)
    major=${1#rocky}
    printf 'NAME="Rocky Linux"\nID=rocky\nVERSION_ID=%s.1\n' "$major" >/etc/os-release
    echo "Rocky Linux release $major.1" >/etc/redhat-release
    mkdir -p /etc/dnf/vars
    echo "$major" >/etc/dnf/vars/releasever
    if [ "$major" = 10 ]; then
        mv /srv/mirror/centos/9 /srv/mirror/centos/10
        # Release 10 may lack gpg, and from 10.1 on gpg cannot read the system's own keys.
        rm /usr/bin/gpg
        sh /srv/scratch/without_extra_modules.sh
        # createrepo_c would rename it, which a directory of the image does not allow.
        rm -r /srv/baseos/repodata
        createrepo_c --quiet /srv/baseos
    fi
    busybox httpd -p 127.0.0.1:8000 -h /srv/mirror
    ;;
esac

: >/run/booted
# A shell that waits reaps the orphans too.
while :; do sleep 3600; done
