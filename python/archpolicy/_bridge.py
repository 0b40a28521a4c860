"""Runs the command's library, and answers its calls for packages and compression. bridge.cpp is the other side."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path

from archpolicy import _compression, _packages

NO_PACKAGE, ONE_FILE, MANY_FILES = range(3)


class CMember(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("size", c_uint64), ("has_contents", c_bool))


FUNCTIONS = {
    "open": ctypes.CFUNCTYPE(c_int64, c_int),
    "next_member": ctypes.CFUNCTYPE(c_int64, c_int, c_void_p),
    "read": ctypes.CFUNCTYPE(c_int64, c_int, c_void_p, c_size_t),
    "close": ctypes.CFUNCTYPE(c_int64, c_int),
    "starts_zstd_frame": ctypes.CFUNCTYPE(c_int64, c_void_p, c_size_t, c_uint64),
    "decompress": ctypes.CFUNCTYPE(c_int64, c_bool, c_void_p, c_size_t, c_void_p, c_size_t),
}


class CFormats(ctypes.Structure):
    _fields_ = (*FUNCTIONS.items(), ("error", c_char_p))


class Formats:
    """Has a method for each of FUNCTIONS."""

    def __init__(self) -> None:
        self.packages: dict[int, _packages.Package] = {}
        self.members: dict[int, _packages.Member] = {}  # Each also keeps alive the name that the library was given.

    def open(self, descriptor: int) -> int:
        package = _packages.open_package(open(descriptor, "rb", closefd=False))
        if package is None:
            return NO_PACKAGE
        self.packages[descriptor] = package
        return ONE_FILE if package.is_one_file else MANY_FILES

    def next_member(self, descriptor: int, address: int) -> int:
        member = next(self.packages[descriptor].members, None)
        if member is None:
            return False
        # ctypes would wrap a size that does not fit.
        if not 0 <= member.size < 1 << 63:
            raise ValueError(f"a member of {member.size} bytes")
        self.members[descriptor] = member
        given = CMember.from_address(address)
        given.name, given.size, given.has_contents = member.name, member.size, member.has_contents
        return True

    def read(self, descriptor: int, address: int, length: int) -> int:
        data = self.members[descriptor].read(length)
        ctypes.memmove(address, data, len(data))
        return len(data)

    def close(self, descriptor: int) -> int:
        del self.packages[descriptor]
        self.members.pop(descriptor, None)
        return 0

    def starts_zstd_frame(self, address: int, length: int, size: int) -> int:
        return _compression.starts_zstd_frame(ctypes.string_at(address, length), size)

    def decompress(self, is_zstd: bool, address: int, length: int, plain_address: int, size: int) -> int:
        unpack = _compression.zstd_frames if is_zstd else _compression.lz4_block
        plain = unpack(ctypes.string_at(address, length), size)
        if plain is None or len(plain) != size:
            return False
        ctypes.memmove(plain_address, plain, size)
        return True


def run(words: list[str]) -> int:
    formats, table = Formats(), CFormats()

    # No exception can cross the library, and each reader has its own kinds for damaged input.
    def reporting(method: Callable[..., int]) -> Callable[..., int]:
        def call(*arguments: int) -> int:
            try:
                return method(*arguments)
            except MemoryError:
                table.error = b"not enough memory to unpack it"
            except Exception as error:
                table.error = f"truncated or corrupt package: {error}".encode(errors="backslashreplace")
            return -1

        return call

    for name, prototype in FUNCTIONS.items():
        setattr(table, name, prototype(reporting(getattr(formats, name))))
    library = ctypes.CDLL(str(Path(__file__).with_name("lib") / "libarchpolicy_command.so"))
    argv = (c_char_p * (len(words) + 1))(*map(os.fsencode, words))
    return int(library.archpolicy_run(ctypes.byref(table), len(words), argv))
