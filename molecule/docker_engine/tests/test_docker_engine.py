"""`debian` is real. The others are Debian in disguise: see files/make_stand_in.sh."""

from functools import partial

import pytest

TOOLBOX = "/var/lib/layercost/layercost-toolboxes/python/bin/python3"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "docker_engine")


@pytest.fixture
def tenant(inside, request):
    """Starts a process that looks like somebody's virtual machine."""

    def start(host):
        pid = inside(host, "bash -c 'exec -a qemu-system-x86_64 sleep 600' >/dev/null 2>&1 & echo $!")
        request.addfinalizer(lambda: inside(host, f"kill {pid}"))
        return f"a QEMU virtual machine (pid {pid})"

    return start


@pytest.mark.parametrize("name", ["debian", "alpine", "rocky", "rocky10"])
def test_host_has_engine_and_client(name, runs_a_container):
    assert runs_a_container(name)


@pytest.mark.parametrize(("name", "found"), [("debian", TOOLBOX), ("alpine", TOOLBOX), ("rocky", "/usr/bin/python3")])
def test_only_a_host_without_python_gets_one_and_it_is_the_toolboxs(name, found, inside):
    assert inside(name, f"ls /usr/bin/python3 {TOOLBOX} 2>/dev/null || :") == found


@pytest.mark.parametrize(("name", "installed"), [("rocky", ""), ("rocky10", "kernel-modules-extra-1-1.noarch")])
def test_only_a_kernel_that_lacks_modules_gets_them_and_in_its_own_version(name, installed, inside):
    assert inside(name, "rpm --query --all 'kernel*'") == installed


def test_python_without_requests_is_helped_out(run_role, inside):
    run_role("docker_storage", hosts="rocky", docker_storage_variants=["volume"])
    assert "layercost-volume" in inside("rocky", "docker volume ls --quiet")
    assert "No module named 'requests'" in inside("rocky", "python3 -c 'import requests' 2>&1 || :")


@pytest.mark.parametrize(("name", "link"), [("debian", "/etc/rc2.d/S*docker"), ("alpine", "/etc/runlevels/*/docker")])
def test_installed_engine_starts_at_boot(name, link, inside):
    assert inside(name, f"readlink -f {link}") == "/etc/init.d/docker"


def test_running_engine_is_used_as_it_is_without_consent(role, inside, tenant):
    tenant("debian")
    state = "cat /run/docker.pid; ls -lA --full-time /etc/docker; dpkg-query --show"
    before = inside("debian", state)
    assert not role(hosts="debian").changed
    assert inside("debian", state) == before


def test_stopped_engine_is_started_with_consent_and_not_enabled(role, inside, tenant):
    inside("alpine", "rc-service docker stop; rc-update del docker default")
    assert not role(hosts="alpine", fails_with=tenant("alpine")).changed
    role(hosts="alpine", layercost_allow_disruption=True)
    assert inside("alpine", "docker info --format {{.OSType}}") == "linux"
    assert "docker" not in inside("alpine", "rc-update show")


class TestHostWithoutEngine:
    @pytest.fixture(autouse=True)
    def _stays_untouched(self, inside):
        yield
        assert inside("untouched", "ls /etc/yum.repos.d; rpm -qa 'docker*' 'gpg-pubkey*'") == "baseos.repo"

    def test_tenant_needs_consent(self, role, tenant):
        assert "layercost_allow_disruption" in role(hosts="untouched", fails_with=tenant("untouched")).output

    def test_podman_is_no_engine(self, role, inside, request):
        inside("untouched", "printf '#!/bin/sh\\nexec podman \"$@\"\\n' >/usr/bin/docker; chmod +x /usr/bin/docker")
        request.addfinalizer(lambda: inside("untouched", "rm /usr/bin/docker"))
        role(hosts="untouched", fails_with="remove podman-docker")

    def test_other_socket_gets_no_system_engine(self, role):
        role(hosts="untouched", docker_engine_host="unix:///run/other.sock", fails_with="Start it yourself")

    def test_runc_is_not_replaced(self, role, inside, request):
        inside("untouched", "dnf install --assumeyes runc")
        request.addfinalizer(lambda: inside("untouched", "rpm --erase runc"))
        role(hosts="untouched", fails_with="would replace runc-1-1")

    def test_wrong_key_is_refused(self, role):
        role(hosts="untouched", docker_engine_rpm_key_fingerprint="0" * 40, fails_with="does not match")

    def test_check_mode_says_that_it_would_install(self, role):
        assert role(hosts="untouched", check=True).changed
