"""Runs a benchmark's scripts without the engine, which would refuse the storage that their failures need."""

from pathlib import Path

ROLES = Path(__file__).resolve().parents[1] / "roles"


def run_scripts(docker, benchmark, family, mount, /, **parameters):
    """warm_up.sh and then measure.sh, in the toolbox's image. `mount` is the option of Docker that gives /work."""
    files = {path.stem: path.read_text() for path in (ROLES / f"bench_{benchmark}/files").glob("*.sh")}
    phases = [
        f"({files.get('common', '')}{files[phase]}) {redirection}"
        for phase, redirection in (("warm_up", ">&2 || exit"), ("measure", ""))
        if phase in files
    ]
    image = docker("image", "ls", "--quiet", f"localhost/layercost-{family}").split()[0]
    variables = [f"--env=PARAM_{name.upper()}={value}" for name, value in parameters.items()]
    options = ["--rm", "--network=none", mount, "--workdir=/work", *variables]
    return docker.attempt("run", *options, image, "/bin/sh", "-c", "\n".join(phases))


def failure_with_room_for(room, docker, benchmark, family, /, **parameters):
    """What the scripts say on a disk of that size, where they must fail and print no result."""
    result = run_scripts(docker, benchmark, family, f"--tmpfs=/work:size={room}", **parameters)
    assert (result.failed, result.stdout) == (True, ""), result
    return result.stderr
