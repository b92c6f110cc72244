#!/bin/sh
# Gives a stand-in for the RHEL family the kernel of a small installation of release 10: iptables takes no match until
# the running kernel's kernel-modules-extra is installed. The repository also has a newer one, which does not help.
# Usage: without_extra_modules.sh, before /srv/baseos is indexed.
set -eu
release=$(uname -r)
mkdir -p "/lib/modules/$release"

build_rpm() { # KERNEL VERSION
    # This computer's kernel may have a name that is no version to rpm, so the package provides its full name.
    cat >/tmp/spec <<END
Name: kernel-modules-extra
Version: $2
Release: 1
Summary: Stand-in
License: GPL-3.0-or-later
BuildArch: noarch
Provides: kernel-modules-extra-$1
%description
%install
install -D /dev/null %{buildroot}/usr/lib/modules/$1/extra
%files
/usr/lib/modules/$1/extra
END
    rpmbuild --quiet -bb --define '_rpmdir /srv/baseos' --define '__os_install_post %{nil}' /tmp/spec
}
build_rpm "$release" 1
build_rpm 99.0.0 99

cat >/usr/local/sbin/modprobe <<END
#!/bin/sh
case "\$*" in *xt_*) test -e /lib/modules/$release/extra ;; esac
END
cat >/usr/local/sbin/iptables <<END
#!/bin/sh
case " \$* " in *' -m '*)
    modprobe xt_match || { echo 'Extension revision 0 not supported, missing kernel module?' >&2 && exit 4; }
    ;;
esac
exec $(readlink /etc/alternatives/iptables) "\$@"
END
chmod +x /usr/local/sbin/modprobe /usr/local/sbin/iptables
ln -sf /usr/local/sbin/iptables /usr/sbin/iptables
