import pytest


@pytest.fixture(scope="session")
def inside(docker):
    """Runs a script in a scratch root, and gives its output."""
    return lambda host, script: docker("exec", f"lctest-{host}", "sh", "-ec", script)


@pytest.fixture(scope="session")
def runs_a_container(docker, inside, lab):
    def run(host, client="docker"):
        docker("cp", lab["local"]["lab_image_archive"], f"lctest-{host}:/busybox.tar")
        return inside(host, f"{client} run --rm $({client} import /busybox.tar) /busybox echo ran") == "ran"

    return run
