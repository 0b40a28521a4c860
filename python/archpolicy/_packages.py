"""The members of a zip, tar, cpio or RPM file, as package.hpp describes them."""

from __future__ import annotations

import stat
import struct
import sys
import tarfile
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple, cast

from archpolicy import _compression

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

# Contents are read in smaller pieces, so only a header that declares a huge name or attribute reaches this.
LONGEST_READ = 8 << 20
SKIP_BYTES = 256 << 10
MOST_LAYERS = 24  # Of compression, as in libarchive.
END_OF_TAR = bytes(tarfile.BLOCKSIZE)
ZIP_NAME_IS_UTF8 = 0x800


class Member(NamedTuple):
    name: bytes
    size: int
    has_contents: bool
    read: Callable[[int], bytes]  # Valid until the next member is taken.


class Package(NamedTuple):
    members: Iterator[Member]
    is_one_file: bool = False


class Stream:
    """A file that is read forwards only, and whose start can be looked at first."""

    def __init__(self, source: IO[bytes], is_plain: bool = False) -> None:
        self.source = source
        self.is_plain = is_plain
        self.start = source.read(tarfile.BLOCKSIZE)
        self.position = 0
        self.last_read = b""

    def read(self, length: int) -> bytes:
        if not 0 <= length <= LONGEST_READ:
            raise ValueError(f"a header of {length} bytes, past the limit of {LONGEST_READ}")
        data = self.start[self.position : self.position + length]
        self.last_read = data + self.source.read(length - len(data))
        self.position += len(self.last_read)
        return self.last_read

    def read_exactly(self, length: int) -> bytes:
        if len(self.read(length)) < length:
            raise EOFError("it is cut short")
        return self.last_read

    def tell(self) -> int:
        return self.position

    def seek(self, position: int) -> None:
        if position < self.position:
            raise ValueError("a member overlaps the one before it")
        if self.is_plain and position > len(self.start):
            self.position = self.source.seek(position)
        while self.position < position:
            self.read_exactly(min(position - self.position, SKIP_BYTES))


def open_package(file: IO[bytes]) -> Package | None:
    file.seek(0)
    stream = Stream(file, is_plain=True)
    for _ in range(MOST_LAYERS + 1):
        # A tar file starts with a name, which may look like any magic, so its checksum is tried first.
        if is_tar(stream.start):
            return Package(tar_members(stream))
        if stream.start.startswith((b"070701", b"070702", b"070707")):
            return Package(cpio_members(stream))
        if stream.start.startswith(b"\xed\xab\xee\xdb"):
            skip_rpm_headers(stream)
            stream = Stream(cast(IO[bytes], stream))
        elif opener := _compression.opener_for(stream.start):
            stream = Stream(opener(stream))
        elif stream.is_plain:
            return Package(zip_members(file)) if zipfile.is_zipfile(file) else None
        else:
            return Package(iter([Member(b"", 0, True, stream.read)] if stream.start else []), is_one_file=True)
    raise ValueError(f"more than {MOST_LAYERS} layers of compression")


def is_tar(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start, "latin-1", "strict")
    except tarfile.HeaderError:
        return start == END_OF_TAR
    return True


def tar_members(stream: Stream) -> Iterator[Member]:
    package = tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8")
    while stream.start != END_OF_TAR and (entry := package.next()):
        package.members.clear()  # type: ignore[attr-defined]
        read = tarfile.ExFileObject(package, entry).read if entry.isreg() else bytes
        yield Member(entry.name.encode(errors="surrogateescape"), entry.size, entry.isreg(), read)
    # tarfile takes a damaged header for the end. A compressed file needs no end, as its compression shows a cut.
    if stream.last_read != END_OF_TAR and (stream.last_read or stream.is_plain):
        raise ValueError("a tar file without its end")


def zip_members(file: IO[bytes]) -> Iterator[Member]:
    package = zipfile.ZipFile(file)
    for entry in sorted(package.infolist(), key=lambda each: each.header_offset):
        name = entry.filename.encode("utf-8" if entry.flag_bits & ZIP_NAME_IS_UTF8 else "cp437", "replace")
        has_contents = not name.endswith(b"/") and not stat.S_ISLNK(entry.external_attr >> 16)
        yield Member(name, entry.file_size, has_contents, opened_on_use(package, entry))


def opened_on_use(package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Callable[[int], bytes]:
    """A member that is left out may be encrypted, or of a compression that is not read."""
    contents = None

    def read(length: int) -> bytes:
        nonlocal contents
        contents = contents or package.open(entry)
        return contents.read(length)

    return read


def cpio_members(stream: Stream) -> Iterator[Member]:
    def read(length: int) -> bytes:
        return stream.read_exactly(min(length, end - stream.position))

    def align() -> None:
        stream.read_exactly(-stream.position % alignment)

    while True:
        magic = stream.read_exactly(6)
        if magic == b"070707":
            layout, base, alignment = "12x6s12x6s17x6s11s", 8, 1
        elif magic in (b"070701", b"070702"):
            layout, base, alignment = "8x8s16x8s8x8s32x8s8x", 16, 4
        else:
            raise ValueError("no cpio header where one is due")
        header = struct.unpack(layout, stream.read_exactly(struct.calcsize(layout)))
        mode, links, *sizes = (int(each, base) for each in header)
        name_size, size = sizes if base == 8 else reversed(sizes)
        name = stream.read_exactly(name_size).partition(b"\0")[0]
        if name == b"TRAILER!!!":
            return
        align()
        end = stream.position + size
        # Of several hard links, the last has the contents.
        yield Member(name, size, stat.S_ISREG(mode) and (size > 0 or links < 2), read)
        stream.seek(end)
        align()


def skip_rpm_headers(stream: Stream) -> None:
    """A lead of 96 bytes is followed by the signature and the header, which each start at a multiple of 8."""
    stream.seek(96)
    for _ in range(2):
        stream.seek(stream.position + -stream.position % 8)
        magic, entries, size = struct.unpack(">3s5xII", stream.read_exactly(16))
        if magic != b"\x8e\xad\xe8":
            raise ValueError("no RPM header where one is due")
        stream.seek(stream.position + 16 * entries + size)
