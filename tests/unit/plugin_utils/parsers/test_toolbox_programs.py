"""The toolbox's C programs, compiled here and read by their parsers."""

import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

SOURCES = Path(__file__).resolve().parents[4] / "roles" / "toolbox" / "files"

# Stands in for OpenBLAS. It solves only order 1, and adds ERROR to the answer.
TINY_LAPACK = """
#include <math.h>
void dgetrf_(int *m, int *n, double *a, int *lda, int *pivots, int *info) { *info = 0; }
void dgetrs_(char *t, int *n, int *k, double *a, int *lda, int *p, double *b, int *ldb, int *info)
{ *b = *b / *a + ERROR; *info = 0; }
void openblas_set_num_threads(int threads) {}
int openblas_get_num_threads(void) { return 1; }
char *openblas_get_corename(void) { return "tiny"; }
char *openblas_get_config(void) { return "tiny"; }
"""

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")


def build(directory, source, *options):
    program = directory / "program"
    subprocess.run(["gcc", "-O2", "-o", program, *options, "-xc", "-", "-lm"], input=source, text=True, check=True)
    return lambda *arguments: subprocess.run([program, *arguments], capture_output=True, text=True, env={}, check=False)


def build_linpack(directory, error):
    (directory / "lapack.c").write_text(TINY_LAPACK)
    return build(directory, (SOURCES / "linpack.c").read_text(), f"-DERROR={error}", directory / "lapack.c")


@pytest.fixture(scope="module")
def linpack(tmp_path_factory):
    return build_linpack(tmp_path_factory.mktemp("linpack"), "0")


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return build(tmp_path_factory.mktemp("stream"), (SOURCES / "stream.c").read_text(), "-fopenmp")


def test_the_linpack_rate_is_all_operations_over_all_time(linpack, values):
    text = linpack("1", "1", "0.01").stdout
    metrics = values("linpack", text)
    assert metrics["rate"] * metrics["time"] == pytest.approx(2 / 3 + 3 / 2, rel=1e-6)
    assert "seconds: 0.00" not in text


@pytest.mark.parametrize("error", ["1e-9", "NAN", "INFINITY"])
def test_a_wrong_solution_fails(tmp_path, error):
    result = build_linpack(tmp_path, error)("1", "1", "0")
    assert result.returncode == 1
    assert "PASSED" not in result.stdout
    with pytest.raises(ParseError, match="failed its check"):
        parse("linpack", result.stdout)


@pytest.mark.parametrize(("threads", "repeats"), [("1", "5000"), ("3", "2")])
def test_stream_validates(stream, values, threads, repeats):
    metrics = values("stream", stream("100003", threads, repeats).stdout)
    assert (metrics["array_size"], metrics["threads"]) == (100000, int(threads))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("c[i] = a[i];", "c[i] = a[0];"),
        ("c[i] = a[i] + b[i];", "c[i] = NAN;"),
        ("kernels[k].run(", "if (pass != 2500) kernels[k].run("),
    ],
)
def test_stream_notices_a_broken_kernel_or_one_missed_pass(tmp_path, old, new):
    result = build(tmp_path, (SOURCES / "stream.c").read_text().replace(old, new), "-fopenmp")("65536", "1", "5000")
    assert result.returncode == 1
    assert "B/s" not in result.stdout
    assert "hold a wrong value" in result.stderr


@pytest.mark.parametrize(
    ("program", "arguments", "cause"),
    [
        ("linpack", "1 1", "usage"),
        ("linpack", "2k 1 0", "ORDER must be"),
        ("linpack", "1 -1 0", "THREADS must be"),
        ("linpack", "1 2 0", "runs only 1"),
        ("linpack", "1 1 nan", "MIN_SECONDS must be"),
        ("stream", "65536 1", "usage"),
        ("stream", "100m 1 2", "ARRAY_BYTES must be"),
        ("stream", "65536 1 1", "REPEATS must be"),
    ],
)
def test_bad_arguments(request, program, arguments, cause):
    result = request.getfixturevalue(program)(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
