"""fuzz_seeds.py FOLDER: writes a small file of each format that nvcc cannot make on Linux."""

import gzip
import struct
import sys
import zipfile
from pathlib import Path

from support import IMAGE_BASE, archived, coff_object, container, cpio, cubin, deb, dll, ptx, rpm, tarred, zipped

link = struct.pack("<IIQ8x", 0x466243B1, 2, IMAGE_BASE + 0x10000)
sections = {".nv_fatbin": container("80"), "__nv_relfatbin": container("p80"), ".nvFatBinSegment": link}
members = {"a.dll": dll(sections), "k.ptx": ptx()}
seeds = {
    **members,
    "data.dll": dll({".rdata": ptx() + b"\0" + container("80", "p80") + cubin()}),
    "a.obj": coff_object(sections),
    "big.obj": coff_object(sections, big=True),
    "a.lib": archived({"a.obj/": coff_object(sections), "#1/4": b"name" + ptx()}),
    "a.deb": deb(members),
    "plain.deb": archived({"debian-binary": b"2.0\n", "data.tar": tarred(members)[:3584]}),
    "a.rpm": rpm(cpio(members)),
    "a.pyz": b"#!/bin/sh\n" + zipped(members, zipfile.ZIP_STORED),
    "a.gz": gzip.compress(ptx()),
}
for name, data in seeds.items():
    Path(sys.argv[1], name).write_bytes(data)
