#!/bin/sh
# Turns a Debian on which libvirt runs into a stand-in for release 10 of the RHEL family, with real dnf and rpm.
# Some programs are hidden. A stand-in package of RHEL's name holds only the link that brings one back.
set -eu
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends createrepo-c dnf rpm

hide() { # PACKAGE PATH
    mkdir -p /opt/hidden
    mv "$2" /opt/hidden/
    cat >/tmp/spec <<END
Name: $1
Version: 1
Release: 1
Summary: Stand-in
License: GPL-3.0-or-later
BuildArch: noarch
AutoReqProv: no
%description
%install
mkdir -p %{buildroot}$(dirname "$2")
ln -s /opt/hidden/$(basename "$2") %{buildroot}$2
%files
$2
END
    rpmbuild --quiet -bb --define '_rpmdir /srv/baseos' --define '__os_install_post %{nil}' /tmp/spec
}
hide libvirt-client /usr/bin/virsh
hide qemu-img /usr/bin/qemu-img
hide iproute-tc /usr/sbin/tc
sh /srv/scratch/without_extra_modules.sh
createrepo_c --quiet /srv/baseos
mkdir -p /etc/yum.repos.d /etc/dnf/vars
printf '[baseos]\nname=baseos\nbaseurl=file:///srv/baseos\ngpgcheck=0\n' >/etc/yum.repos.d/baseos.repo
echo 10 >/etc/dnf/vars/releasever

rm /etc/debian_version /etc/os-release /usr/lib/os-release /usr/bin/apt-get
printf 'NAME="Rocky Linux"\nID=rocky\nVERSION_ID=10.1\n' >/etc/os-release
echo 'Rocky Linux release 10.1' >/etc/redhat-release
