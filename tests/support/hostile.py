"""Writes an archive that must be refused. Usage: hostile.py KIND FILE OUTSIDE_DIR"""

import io
import sys
import tarfile

kind, path, outside = sys.argv[1:]


def add(name, type=tarfile.REGTYPE, link="", mode=0o644, size=1):
    member = tarfile.TarInfo(name)
    member.type, member.linkname, member.mode = type, link, mode
    member.size = size if type == tarfile.REGTYPE else 0
    with open("/dev/zero", "rb") as zeros:
        archive.addfile(member, zeros if member.size else io.BytesIO())


with tarfile.open(path, "w:xz", preset=0) as archive:
    add("top/bin/nvcc", mode=0o755)
    if kind == "dot-dot":
        add("top/" + "../" * 20 + outside + "/file")
    elif kind == "absolute":
        add(outside + "/file")
    elif kind == "absolute-link":
        add("top/link", tarfile.SYMTYPE, outside)
        add("top/link/file")
    elif kind == "climbing-link":
        add("top/link", tarfile.SYMTYPE, "../" * 20 + outside)
        add("top/link/file")
    elif kind == "hard-link":
        add("top/link", tarfile.LNKTYPE, "/etc/passwd")
    elif kind == "device":
        add("top/null", tarfile.CHRTYPE)
    elif kind == "fifo":
        add("top/pipe", tarfile.FIFOTYPE)
    elif kind == "set-uid":
        add("top/bin/tool", mode=0o4755)
    elif kind == "newline":
        add("top/a\nfile 0 0 b")
    elif kind == "twice":
        add("top/bin/nvcc")
    elif kind == "bomb":
        add("top/zeros", size=400 << 20)
    elif kind == "chain":  # Harmless by spelling, and outside if each link were followed.
        add("top/a/b/up", tarfile.SYMTYPE, "../..")
        add("top/a/b/up/more", tarfile.SYMTYPE, "../../..")
        add("top/out", tarfile.SYMTYPE, "a/b/up/../..")
    else:
        sys.exit(f"unknown kind {kind}")
