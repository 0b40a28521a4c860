"""Runs the command, and makes files for it to read."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ARCHPOLICY = os.environ.get("ARCHPOLICY", "archpolicy")
NVCC = os.environ.get("CUDACXX", "nvcc")
CXX = os.environ.get("CXX", "c++")
AR = os.environ.get("AR", "ar")

LZ4, ZSTD = 0x2000, 0x8000


def run(*words, **options):
    return subprocess.run([ARCHPOLICY, *words], capture_output=True, text=True, timeout=120, check=False, **options)


def inspect(*words):
    done = run("inspect", "--json", *words)
    report = json.loads(done.stdout)
    assert report["exit"] == done.returncode
    return report


def gencode(images):
    """nvcc's flags for images written 86 (a cubin), p86 (PTX) or 80>90 (a cubin from other code)."""
    flags = []
    for name in images.split():
        code, _, marked = name.lstrip("p").partition(">")
        prefix = "compute" if name[0] == "p" else "sm"
        flags.append(f"-gencode=arch=compute_{code},code={prefix}_{marked or code}")
    return flags


def ptx(kernel="kernel"):
    return b"// .entry decoy\n.version 8.0\n.target sm_80\n.visible .entry " + kernel.encode() + b"() { ret; }\n"


def cubin(kernel=b"kernel", toolkit=126):
    """The least that is a cubin of ELF ABI 7: a table of names, and a symbol."""
    names = b"\0.symtab\0" + kernel + b"\0"
    symbols = bytes(24) + struct.pack("<IBBHQQ", 9, 0x12, 0x10, 1, 0, 0)
    section = struct.Struct("<IIQQQQIIQQ")
    sections = bytes(64) + section.pack(0, 3, 0, 0, 304, len(names), 0, 0, 1, 0)
    sections += section.pack(1, 2, 0, 0, 256, len(symbols), 1, 1, 8, 24)
    header = b"\x7fELF\x02\x01\x01\x33\x07".ljust(16, b"\0")
    header += struct.pack("<HHIQQQIHHHHHH", 2, 190, toolkit, 0, 0, 64, 80, 64, 0, 0, 64, 3, 1)
    return header + sections + symbols + names


def zstd(data):
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def image(name, payload=None, version=(8, 0), codec=0, unpacked=0):
    kind = {"p": 1, "l": 8}.get(name[0], 2)
    flags = 0x11 | codec | {"a": 0x100000, "f": 0x200000}.get(name[-1], 0)
    if payload is None:
        payload = ptx() if kind == 1 else cubin()
    packed = len(payload) if codec else 0
    payload += bytes(-len(payload) % 8)
    fields = (
        kind,
        0x101,
        64,
        len(payload),
        packed,
        0,
        version[1],
        version[0],
        int(name.strip("plaf")),
        flags,
        unpacked,
    )
    return struct.pack("<HHIQIIHHI8xQ8xQ", *fields) + payload


def container(*images):
    body = b"".join(image(each) if isinstance(each, str) else each for each in images)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    @classmethod
    def write(cls, name, data):
        path = cls.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    @classmethod
    def build(cls, *words):
        done = subprocess.run(words, cwd=cls.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
