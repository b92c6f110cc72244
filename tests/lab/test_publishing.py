"""What Galaxy and Ansible's own collections ask of a release."""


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
    version = installation.run("python", "-c", "import sys; print('%d.%d' % sys.version_info[:2])").strip()
    assert 'Running sanity test "validate-modules"' in installation.run(
        "ansible-test", "sanity", "--python", version, cwd=tree
    )
