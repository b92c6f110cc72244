"""What Galaxy and Ansible's own collections ask of a release."""

import re

from ansible_collections.layercost.lab.tests.sanity.pip_bootstrap import provide_get_pip


def test_galaxy_importer_takes_it(installation):
    installation.install("galaxy-importer", "--constraint", installation.pins())
    # `make lint` runs ansible-lint, with a stricter profile.
    (installation.directory / "importer.cfg").write_text("[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")
    importer = ["python", "-m", "galaxy_importer.main", installation.build()]
    printed = installation.run("env", "GALAXY_IMPORTER_CONFIG=importer.cfg", *importer)
    assert "Importer processing completed successfully" in printed
    assert "ERROR" not in printed, printed


def test_it_passes_ansible_test_sanity(installation):
    tree = installation.clone(installation.directory / "sanity/ansible_collections/layercost/lab")
    (site_packages,) = installation.directory.glob("venv/lib/python3.??/site-packages")
    provide_get_pip(installation.directory, site_packages)
    # One release wants this library from GitHub, and the tests need only a package index.
    pinned = site_packages / "ansible_test/_data/requirements/sanity.pylint.txt"
    pinned.write_text(re.sub(r"(?m)^dill ?@.*", "dill", pinned.read_text()))
    sanity = ["ansible-test", "sanity", "--python", site_packages.parent.name.removeprefix("python")]
    printed = installation.run("env", f"HOME={installation.directory}", *sanity, cwd=tree)
    assert 'Running sanity test "validate-modules"' in printed


def test_ansible_builder_finds_what_an_execution_environment_needs(installation):
    installation.install("ansible-builder")
    alone = installation.directory / "alone"
    installation.run(
        "ansible-galaxy", "collection", "install", "--no-deps", "--force", "-p", alone, installation.build()
    )
    printed = installation.run("ansible-builder", "introspect", alone)
    for needed in ("matplotlib", "scipy", "openssh-clients"):
        assert re.search(rf"{needed}.*# from collection layercost\.lab", printed), printed
