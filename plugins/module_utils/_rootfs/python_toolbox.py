# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Cuts Debian's Python down to a tree that runs from any directory of any Linux, with nothing of the host's."""

from __future__ import annotations

import re
import shutil
import tarfile
from pathlib import Path

from .bootstrap import Bootstrap, BuildError

# Raise this when the same packages must give another tree, so that caches notice.
LAYOUT = 1
# Options, since variables such as LD_LIBRARY_PATH would reach the host's own programs.
# The loader expands $ORIGIN, and would split a path at a colon. Python finds its library from argv[0].
LAUNCHER = """#!/bin/sh
bin=${0%/*}
exec "$bin/../lib/ld.so" --library-path '$ORIGIN/../lib' --argv0 "$0" "$bin/python.elf" -I -B -X utf8 "$@"
"""
# What no module needs: terminals, databases, teaching aids, East Asian encodings and Python's own tests.
UNNEEDED = (
    *("curses", "_curses*", "readline.*", "_pyrepl", "dbm", "_dbm.*", "sqlite3", "_sqlite3.*", "venv"),
    *("pydoc_data", "turtle.py", "test", "_test*", "_ctypes_test.*", "_xx*", "xx*", "_interp*", "config-3*"),
    *("_codecs_*", "_pydecimal.py", "sitecustomize.py", "__pycache__"),
    # requests takes charset_normalizer in its place, which loads faster.
    *("chardet", "chardet-*"),
)
# Loaded by name: by glibc when a thread ends, and by the host's own libraries, which must get our glibc's parts.
LOADED_LATER = ("libgcc_s.so.1", "libdl.so.2", "libpthread.so.0", "libresolv.so.2", "librt.so.1", "libutil.so.1")


def write_python(bootstrap: Bootstrap, debian: Path, target: Path) -> str:
    """Make a tar from debian, a tree of unpacked packages, and return its Python's version."""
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

    # Bytecode in place of the sources: half the files, and no time stamps to compare.
    options = ("-q", "-b", "--invalidation-mode=unchecked-hash", "-s", str(tree))
    bootstrap.run(str(launcher), "-m", "compileall", *options, str(library))
    for source in list(library.rglob("*.py")):
        source.unlink()
    trial = "import ctypes, platform, requests, ssl; print(platform.python_version())"
    version = bootstrap.run(str(launcher), "-W", "error::Warning:requests", "-c", trial)
    with tarfile.open(target, "w") as tar:
        tar.add(tree, ".", filter=_without_traces)
    return version.strip()


def _load_certificates_late(adapters: Path) -> None:
    """requests 2.32.0 to 2.32.4 reads Debian's bundle on import, which is slow, and fails on a host that lacks it.

    Without that context of its own, it leaves urllib3 to load the default certificates when it needs them.
    """
    if adapters.is_file():
        preload = r"(_preloaded_ssl_context = )create_urllib3_context\(\)\n.*?DEFAULT_CA_BUNDLE_PATH\)\s*\)"
        adapters.write_bytes(re.sub(preload.encode(), rb"\1None", adapters.read_bytes(), count=1, flags=re.DOTALL))


def _copy_shared_libraries(bootstrap: Bootstrap, debian: Path, tree: Path) -> None:
    # Debian 12 has some in /lib.
    directories = [*debian.glob("usr/lib/*-linux-*"), *debian.glob("lib/*-linux-*")]
    available = {path.name: path for directory in directories for path in directory.glob("*.so*")}
    loader = next(path for name, path in available.items() if re.match(r"ld(-linux|64)", name))
    listing = (str(loader), "--inhibit-cache", "--library-path", ":".join(map(str, directories)), "--list")
    needed = set(LOADED_LATER)
    for program in (tree / "bin/python.elf", *tree.rglob("*.so")):
        needed.update(re.findall(r"^\s*(lib\S+) =>", bootstrap.run(*listing, str(program)), re.MULTILINE))
    if missing := needed - available.keys():
        raise BuildError(f"its packages lack {', '.join(sorted(missing))}.")
    for name in needed:
        shutil.copy(available[name], tree / "lib" / name)
    shutil.copy(loader, tree / "lib/ld.so")


def _without_traces(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """The same packages must give the same archive, whenever and under whatever umask it is made."""
    member.mtime = member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member
