#!/bin/sh
# Runs in the image as it is built.
set -eu
useradd --create-home tester
echo tester:secret | chpasswd
echo 'tester ALL=(ALL:ALL) ALL' >/etc/sudoers
chmod 440 /etc/sudoers
echo 'AuthorizedKeysFile /etc/ssh/%u.pub' >/etc/ssh/sshd_config.d/tester.conf

# One package for scripts/install-packages.sh, in a repository that needs no network.
mkdir /srv/packages
cd /srv/packages
apt-get download hello </dev/null
apt-cache show --no-all-versions hello | sed 's|^Filename: .*/|Filename: ./|' >Packages
echo 'deb [trusted=yes] file:/srv/packages ./' >/etc/apt/sources.list

for path in $(dpkg --listfiles coreutils | grep -E '^/usr/s?bin/'); do
    [ ! -e "/usr/lib/cargo/bin/coreutils/${path##*/}" ] || coreutils ln -sf /usr/bin/coreutils "$path"
done
