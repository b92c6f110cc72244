import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.modules.firewall_modules import package_for, provide

RELEASE = "6.12.0-124.8.1.el10_1.x86_64"


class SmallInstallation:
    """A host that lacks the modules. Its dnf `helps`, `fails`, or installs a package that is `useless`."""

    def __init__(self, dnf="helps", check_mode=False):
        self.dnf, self.check_mode = dnf, check_mode
        self.changes, self.installed = [], []

    def will(self, change):
        self.changes.append(change)
        return not self.check_mode

    def run(self, program, *arguments):
        if program == "dnf" and self.dnf != "fails":
            self.installed.append(arguments[-1])
        elif not (self.installed and self.dnf == "helps"):
            raise HostError(f"{program} found no {arguments[-1]}")


@pytest.fixture
def root(tmp_path):
    (tmp_path / "lib/modules" / RELEASE).mkdir(parents=True)
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/redhat-release").touch()
    return tmp_path


def test_a_variant_of_the_kernel_has_its_own_package():
    assert package_for("6.12.0-55.el10.aarch64+64k") == "kernel-64k-modules-extra-6.12.0-55.el10.aarch64"


def test_the_running_kernels_package_is_installed_once(root):
    host = SmallInstallation()
    provide(host, RELEASE, root)
    provide(host, RELEASE, root)
    assert (host.installed, len(host.changes)) == ([f"kernel-modules-extra-{RELEASE}"], 1)


def test_check_mode_only_says_so(root):
    host = SmallInstallation(check_mode=True)
    provide(host, RELEASE, root)
    assert (host.installed, len(host.changes)) == ([], 1)


@pytest.mark.parametrize(("dnf", "advice"), [("fails", "and reboot. dnf found no"), ("useless", "even with kernel-")])
def test_a_failure_names_the_cause(root, dnf, advice):
    with pytest.raises(HostError, match=f"lacks xt_addrtype, .*{advice}"):
        provide(SmallInstallation(dnf), RELEASE, root)


def test_another_systems_kernel_and_other_distributions_are_left_alone(root):
    host = SmallInstallation()
    provide(host, "6.1.0-of-the-containers-host", root)
    (root / "etc/redhat-release").unlink()
    provide(host, RELEASE, root)
    assert host.changes == []
