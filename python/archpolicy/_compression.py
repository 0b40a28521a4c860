"""Compressed files, and the compressed images of a fatbin."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import sys
from collections.abc import Callable
from typing import Any

import lz4.block
import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# zstd may start with a skippable frame. liblzma reads lzip from its version 5.4 on.
OPENERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00|LZIP\x01": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
    rb"\x04\x22\x4d\x18": lz4.frame.open,
}


def opener_for(start: bytes) -> Callable[[Any], Any] | None:
    """What unpacks a file that starts so, if it is compressed."""
    return next((opener for magic, opener in OPENERS.items() if re.match(magic, start)), None)


def starts_zstd_frame(start: bytes, size: int) -> bool:
    try:
        return zstd.get_frame_info(start).decompressed_size in (size, None)
    except zstd.ZstdError:
        return False


def zstd_frames(packed: bytes, size: int) -> bytes | None:
    """At most one byte more than `size`, or None if they are damaged."""
    try:
        return zstd.ZstdFile(io.BytesIO(packed)).read(size + 1)
    except (zstd.ZstdError, EOFError):
        return None


def lz4_block(packed: bytes, size: int) -> bytes | None:
    """At most `size` bytes, or None if it is damaged or longer."""
    try:
        return bytes(lz4.block.decompress(packed, uncompressed_size=size))
    except lz4.block.LZ4BlockError:
        return None
