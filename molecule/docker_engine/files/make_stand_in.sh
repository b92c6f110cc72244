#!/bin/sh
# Turns a Debian root into the stand-in for Alpine and the RHEL family, with real OpenRC, dnf, rpm and Docker.
# The programs are installed and then hidden. A stand-in package holds only the links that bring them back.
set -eu
printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
apt-get update
# shellcheck disable=SC2086 # a list of words
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $1

# As on Alpine and RHEL, a package neither starts its service nor enables it.
rm -f /etc/runlevels/*/docker
cat >/etc/init.d/docker <<'END'
#!/sbin/openrc-run
supervisor=supervise-daemon
command=/usr/sbin/dockerd
error_log=/var/log/docker.log
END

hide() { # PACKAGE PATH
    mkdir -p "/opt/hidden$(dirname "$2")" "/opt/packages/$1$(dirname "$2")"
    mv "$2" "/opt/hidden$2"
    ln -s "/opt/hidden$2" "/opt/packages/$1$2"
}
hide engine /usr/sbin/dockerd
hide client /usr/bin/docker
# As on a small installation of RHEL.
rm -rf /usr/lib/python3/dist-packages/requests

gpg --batch --passphrase '' --quick-generate-key 'Stand-in repository' rsa2048 sign never
gpg --list-keys --with-colons | awk -F: '$1 == "fpr" {print $10}' >/srv/scratch/fingerprint

build_rpm() { # NAME PACKAGE REPOSITORY [HEADER]
    cat >/tmp/spec <<END
Name: $1
Version: 1
Release: 1
Summary: Stand-in
License: GPL-3.0-or-later
BuildArch: noarch
AutoReqProv: no
${4:-}
%description
%install
cp -a /opt/packages/$2/. %{buildroot}
%files
$(find "/opt/packages/$2" -type l -printf '/%P\n')
END
    rpmbuild --quiet -bb --define "_rpmdir $3" --define '__os_install_post %{nil}' /tmp/spec
}
docker_ce=/srv/mirror/centos/9/$(uname -m)/stable
mkdir /opt/packages/nothing
build_rpm docker-ce engine "$docker_ce" 'Requires: docker-ce-cli'
build_rpm docker-ce-cli client "$docker_ce"
build_rpm runc nothing /srv/baseos
rpmsign --addsign --define "_gpg_name $(cat /srv/scratch/fingerprint)" "$docker_ce"/noarch/*.rpm
gpg --export --armor >/srv/mirror/centos/gpg
createrepo_c --quiet "$docker_ce"
createrepo_c --quiet /srv/baseos
mkdir -p /etc/yum.repos.d
printf '[baseos]\nname=baseos\nbaseurl=file:///srv/baseos\ngpgcheck=0\n' >/etc/yum.repos.d/baseos.repo
