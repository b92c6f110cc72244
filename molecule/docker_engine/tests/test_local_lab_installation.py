"""The role local_lab on a Debian without Docker. It is tested here, where the scratch roots are."""

PRIVATE_CLIENT = "docker --host unix:///run/layercost-docker/lctest-inner/default/docker.sock"


def test_docker_is_installed_but_the_system_daemons_stay_off(run_role, inside, runs_a_container):
    inside("workstation", "apt-get update; apt-get install --yes --no-install-recommends python3 python3-apt")

    host = {"local_lab_netns": "lctest-inner", "local_lab_address": "10.213.9.10", "local_lab_switch": "lctest-switch"}
    run_role("local_lab", hosts="workstation", local_lab_docker=True, **host)

    assert runs_a_container("workstation", PRIVATE_CLIENT)
    boot_links = (
        r"find /etc/systemd/system /etc/rc?.d -type l \( -name '*docker*' -o -name '*containerd*' \) ! -name 'K*'"
    )
    assert inside("workstation", boot_links) == ""
    assert inside("workstation", "find /var/lib/docker /etc/docker -mindepth 1; find /usr/sbin -name policy-rc.d") == ""
    assert "docker" not in inside("workstation", "ip link; iptables-save").lower()
