"""Runs the command, and makes files for it to read."""

from __future__ import annotations

import gzip
import io
import json
import lzma
import os
import struct
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path
from typing import Any

ARCHPOLICY = os.environ.get("ARCHPOLICY", "archpolicy")
NVCC = os.environ.get("CUDACXX", "nvcc")
CXX = os.environ.get("CXX", "c++")
AR = os.environ.get("AR", "ar")

LZ4, ZSTD = 0x2000, 0x8000


def run(*words: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ARCHPOLICY, *words], capture_output=True, text=True, timeout=120, check=False, **options)


def inspect(*words: str | Path, command: str = "inspect") -> Any:
    done = run(command, "--json", *words)
    report = json.loads(done.stdout)
    assert report["exit"] == done.returncode
    return report


def gencode_script(*options: str) -> subprocess.CompletedProcess[str]:
    script = Path(__file__).resolve().parents[2] / "cmake" / "gencode.cmake"
    command = [os.environ.get("CMAKE", "cmake"), *options, "-P", str(script)]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def gencode(images: str) -> list[str]:
    """nvcc's flags for images written 86 (a cubin), p86 (PTX) or 80>90 (a cubin from other code)."""
    flags = []
    for name in images.split():
        code, _, marked = name.lstrip("p").partition(">")
        prefix = "compute" if name[0] == "p" else "sm"
        flags.append(f"-gencode=arch=compute_{code},code={prefix}_{marked or code}")
    return flags


def ptx(kernel: str = "kernel") -> bytes:
    return b"// .entry decoy\n.version 8.0\n.target sm_80\n.visible .entry " + kernel.encode() + b"() { ret; }\n"


def cubin(kernel: bytes = b"kernel", toolkit: int = 126) -> bytes:
    """The least that is a cubin of ELF ABI 7: a table of names, and a symbol."""
    names = b"\0.symtab\0" + kernel + b"\0"
    symbols = bytes(24) + struct.pack("<IBBHQQ", 9, 0x12, 0x10, 1, 0, 0)
    section = struct.Struct("<IIQQQQIIQQ")
    sections = bytes(64) + section.pack(0, 3, 0, 0, 304, len(names), 0, 0, 1, 0)
    sections += section.pack(1, 2, 0, 0, 256, len(symbols), 1, 1, 8, 24)
    header = b"\x7fELF\x02\x01\x01\x33\x07".ljust(16, b"\0")
    header += struct.pack("<HHIQQQIHHHHHH", 2, 190, toolkit, 0, 0, 64, 80, 64, 0, 0, 64, 3, 1)
    return header + sections + symbols + names


def zstd(data: bytes) -> bytes:
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def image(
    name: str, payload: bytes | None = None, version: tuple[int, int] = (8, 0), codec: int = 0, unpacked: int = 0
) -> bytes:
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


def container(*images: str | bytes) -> bytes:
    body = b"".join(image(each) if isinstance(each, str) else each for each in images)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


def coff_sections(sections: dict[str, bytes], table_at: int, is_object: bool) -> tuple[bytes, int]:
    """The table of sections, their bytes and an object's long names; and where those names start."""
    table, data, names = b"", b"", b""
    data_at = table_at + 40 * len(sections)
    for index, (name, contents) in enumerate(sections.items()):
        short = name.encode()[:8]
        if is_object and len(name) > 8:
            short, names = b"/%d" % (4 + len(names)), names + name.encode() + b"\0"
        stored = contents if is_object else contents + b"\xcc" * 8
        place = (0, 0) if is_object else (len(contents), 0x10000 * (index + 1))
        table += struct.pack("<8sIIII16x", short, *place, len(stored), data_at + len(data))
        data += stored
    return table + data + (struct.pack("<I", 4 + len(names)) + names if names else b""), data_at + len(data)


IMAGE_BASE = 0x180000000


def dll(sections: dict[str, bytes]) -> bytes:
    """Section i is loaded at IMAGE_BASE + 0x10000 * (i + 1)."""
    header = b"MZ".ljust(60, b"\0") + struct.pack("<I4sHH12xHH", 64, b"PE", 0x8664, len(sections), 240, 0x2022)
    header += struct.pack("<H22xQ", 0x20B, IMAGE_BASE).ljust(240, b"\0")
    return header + coff_sections(sections, len(header), False)[0]


def coff_object(sections: dict[str, bytes], big: bool = False) -> bytes:
    body, names_at = coff_sections(sections, 56 if big else 20, True)
    if big:
        return struct.pack("<HHHH36xIII", 0, 0xFFFF, 2, 0x8664, len(sections), names_at, 0) + body
    return struct.pack("<HH4xII4x", 0x8664, len(sections), names_at, 0) + body


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as package:
        for name, data in members.items():
            package.writestr(name, data)
    return buffer.getvalue()


def tarred(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as package:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            package.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def archived(members: dict[str, bytes]) -> bytes:
    """An ar file."""
    result = b"!<arch>\n"
    for name, data in members.items():
        result += f"{name:<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode() + data + b"\n" * (len(data) % 2)
    return result


def deb(members: dict[str, bytes]) -> bytes:
    control = gzip.compress(tarred({"./control": b"Package: a\n"}))
    data = lzma.compress(tarred(members), preset=0)
    return archived({"debian-binary": b"2.0\n", "control.tar.gz": control, "data.tar.xz": data})


def cpio(members: dict[str, bytes], links: int = 1) -> bytes:
    result = b""
    for name, data in {**members, "TRAILER!!!": b""}.items():
        fields = (1, 0o100644, 0, 0, links, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
        result += b"070701" + b"".join(b"%08X" % each for each in fields) + name.encode() + b"\0"
        result += bytes(-len(result) % 4) + data + bytes(-len(data) % 4)
    return result


def portable_cpio(members: dict[str, bytes]) -> bytes:
    """POSIX's form, in octal."""
    result = b""
    for name, data in {**members, "TRAILER!!!": b""}.items():
        fields = (0, 1, 0o100644, 0, 0, 1, 0, 0, len(name) + 1, len(data))
        result += (b"070707" + b"%06o" * 7 + b"%011o%06o%011o") % fields + name.encode() + b"\0" + data
    return result


def rpm(payload: bytes) -> bytes:
    """A lead, a signature that is padded and a header that is not, ahead of the payload."""
    header = struct.pack(">4s4xII", b"\x8e\xad\xe8\x01", 1, 3) + b"x" * 19
    return b"\xed\xab\xee\xdb\x03".ljust(96, b"\0") + header + bytes(5) + header + payload


def lz4(data: bytes) -> bytes:
    """A frame of one block that is not compressed."""
    return b"\x04\x22\x4d\x18\x60\x40\x82" + struct.pack("<I", len(data) | 1 << 31) + data + bytes(4)


class Case(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    @classmethod
    def write(cls, name: str, data: str | bytes) -> Path:
        path = cls.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    @classmethod
    def build(cls, *words: str | Path) -> None:
        done = subprocess.run(words, cwd=cls.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
