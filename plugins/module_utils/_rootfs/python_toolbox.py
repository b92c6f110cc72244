# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Cut Debian's Python down to a tree that runs from any directory on any Linux, and uses none of the host's files."""

from __future__ import annotations

import re
import shutil
import tarfile
from pathlib import Path

from .bootstrap import Bootstrap, BuildError

# Part of the cache key. Raise it when a change here makes the same packages give another tree.
LAYOUT = 1
# The script bin/python3. It passes options to the loader and to Python, because variables such as LD_LIBRARY_PATH would
# also reach the host's programs that a module starts. The library path is written with $ORIGIN, which the loader
# expands, because a literal path would be split at a colon. Python finds its standard library from argv[0].
LAUNCHER = """#!/bin/sh
bin=${0%/*}
exec "$bin/../lib/ld.so" --library-path '$ORIGIN/../lib' --argv0 "$0" "$bin/python.elf" -I -B -X utf8 "$@"
"""
# What no Ansible module needs: terminals, databases, teaching aids, East Asian encodings and Python's own tests.
UNNEEDED = (
    *("curses", "_curses*", "readline.*", "_pyrepl", "dbm", "_dbm.*", "sqlite3", "_sqlite3.*", "venv"),
    *("pydoc_data", "turtle.py", "test", "_test*", "_ctypes_test.*", "_xx*", "xx*", "_interp*", "config-3*"),
    *("_codecs_*", "_pydecimal.py", "sitecustomize.py", "__pycache__"),
    # requests uses charset_normalizer in place of chardet, and that loads faster.
    *("chardet", "chardet-*"),
)
# Libraries that the loader's list of dependencies misses. glibc loads libgcc_s when a thread ends. The others are parts
# of glibc that the host's own libraries ask for, and they must match the glibc in this tree.
LOADED_AT_RUN_TIME = ("libgcc_s.so.1", "libdl.so.2", "libpthread.so.0", "libresolv.so.2", "librt.so.1", "libutil.so.1")


def write_python(bootstrap: Bootstrap, debian: Path, target: Path) -> str:
    """Write the portable Python as the tar `target`, and return its version.

    `debian` is a directory of unpacked Debian packages.
    """
    tree = bootstrap.scratch / "python"
    interpreter = (debian / "usr/bin/python3").resolve()
    if not interpreter.is_file():
        raise BuildError("its packages lack python3.")
    library = tree / "lib" / interpreter.name
    for source in (debian / "usr/lib" / interpreter.name, debian / "usr/lib/python3/dist-packages"):
        shutil.copytree(source, library, ignore=shutil.ignore_patterns(*UNNEEDED), dirs_exist_ok=True)
    _load_certificates_late(library / "requests/adapters.py")
    (tree / "bin").mkdir()
    shutil.copy(interpreter, tree / "bin/python.elf")
    _copy_shared_libraries(bootstrap, debian, tree)
    (tree / "licenses").mkdir()
    for notice in debian.glob("usr/share/doc/*/copyright"):
        shutil.copy(notice, tree / "licenses" / notice.parent.name)
    launcher = tree / "bin/python3"
    launcher.write_text(LAUNCHER)
    launcher.chmod(0o755)

    # Only bytecode is shipped: that halves the number of files, and leaves no time stamps for Python to compare.
    options = ("-q", "-b", "--invalidation-mode=unchecked-hash", "-s", str(tree))
    bootstrap.run(str(launcher), "-m", "compileall", *options, str(library))
    for source in list(library.rglob("*.py")):
        source.unlink()
    smoke_test = "import ctypes, platform, requests, ssl; print(platform.python_version())"
    version = bootstrap.run(str(launcher), "-W", "error::Warning:requests", "-c", smoke_test)
    with tarfile.open(target, "w") as tar:
        tar.add(tree, ".", filter=_normalized)
    return version.strip()


def _load_certificates_late(adapters: Path) -> None:
    """Patch requests so that it does not load CA certificates when it is imported.

    Versions 2.32.0 to 2.32.4 preload an SSL context from Debian's bundle, which is slow, and fails on a host that lacks
    the bundle. Without that context, urllib3 loads the default certificates when it needs them.
    """
    if adapters.is_file():
        preload = r"(_preloaded_ssl_context = )create_urllib3_context\(\)\n.*?DEFAULT_CA_BUNDLE_PATH\)\s*\)"
        adapters.write_bytes(re.sub(preload.encode(), rb"\1None", adapters.read_bytes(), count=1, flags=re.DOTALL))


def _copy_shared_libraries(bootstrap: Bootstrap, debian: Path, tree: Path) -> None:
    """Copy the dynamic loader, and each library that Python or one of its extensions needs, into the tree's lib/."""
    # Debian 12 has some libraries in /lib.
    directories = [*debian.glob("usr/lib/*-linux-*"), *debian.glob("lib/*-linux-*")]
    available = {path.name: path for directory in directories for path in directory.glob("*.so*")}
    loader = next(path for name, path in available.items() if re.match(r"ld(-linux|64)", name))
    listing = (str(loader), "--inhibit-cache", "--library-path", ":".join(map(str, directories)), "--list")
    needed = set(LOADED_AT_RUN_TIME)
    for program in (tree / "bin/python.elf", *tree.rglob("*.so")):
        needed.update(re.findall(r"^\s*(lib\S+) =>", bootstrap.run(*listing, str(program)), re.MULTILINE))
    if missing := needed - available.keys():
        raise BuildError(f"its packages lack {', '.join(sorted(missing))}.")
    for name in needed:
        shutil.copy(available[name], tree / "lib" / name)
    shutil.copy(loader, tree / "lib/ld.so")


def _normalized(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Reset a tar member's time, owner and mode, so that the same packages always give the same archive."""
    member.mtime = member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member
