"""archpolicy's headers and architecture lists, for a setup.py."""

from __future__ import annotations

import importlib
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

__all__ = ["gencode", "get_include"]

_PREFIX = Path(__file__).resolve().parent


def __getattr__(name: str) -> str:
    """Gives `__version__`. The look-up takes longer than the rest of the import, so it waits until it is asked for."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version

    return version(__name__)


def get_include() -> str:
    """The folder to put on the include path. It has the headers of the library and of its kernels."""
    return str(_PREFIX / "include")


def gencode(
    architectures: str | Iterable[str],
    *,
    ptx: str = "",
    compress: str = "",
    min_driver: str | int = "",
    cuda_version: str = "",
    dialect: str = "",
    drop_unsupported: bool = False,
    feature: str | Iterable[str] = "",
    family: str | Iterable[str] = "",
) -> list[str]:
    """nvcc's flags for a list such as "8.0+PTX 9.0a". The options are those of archpolicy_target_architectures.

    The report and any notices go to standard error. Raises ValueError if the list or an option is refused.
    """
    options = {
        "ARCHITECTURES": _joined(architectures),
        "PTX": ptx,
        "COMPRESS": compress,
        "MIN_DRIVER": min_driver,
        "CUDA_VERSION": cuda_version,
        "DIALECT": dialect,
        "DROP_UNSUPPORTED": bool(drop_unsupported),
        "FEATURE": _joined(feature),
        "FAMILY": _joined(family),
    }
    command = [str(Path(importlib.import_module("cmake").CMAKE_BIN_DIR, "cmake"))]
    command += [f"-D{name}={value}" for name, value in options.items() if value]
    command += ["-P", str(_PREFIX / "share" / "archpolicy" / "gencode.cmake")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    report, _, error = done.stderr.partition("CMake Error at ")
    sys.stderr.write(report)
    if done.returncode != 0:
        raise ValueError(error.partition("\n")[2].strip())
    return done.stdout.split()


def _joined(words: str | Iterable[str]) -> str:
    return words if isinstance(words, str) else " ".join(map(str, words))
