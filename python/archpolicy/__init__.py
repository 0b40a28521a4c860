"""archpolicy's headers, architecture lists and adoption, for a setup.py."""

from __future__ import annotations

import importlib
import os
import shlex
import shutil
import subprocess
import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

__all__ = ["adopt_flags", "gencode", "get_include"]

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
    return _run_script("gencode.cmake", options).split()


def adopt_flags(
    include_dirs: Iterable[str | os.PathLike[str]] = (), *, build_dir: str | os.PathLike[str] = "build"
) -> list[str]:
    """nvcc's flags under which a file's own cub:: and thrust:: calls take archpolicy's routes.

    If the build has a CCCL other than the toolkit's, give its `include_dirs`. Some headers are written under
    `build_dir`, and must stay there while it compiles.
    """
    if isinstance(include_dirs, (str, os.PathLike)):
        include_dirs = [include_dirs]
    nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
    toolkit = Path(os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or nvcc.parents[1])
    roots = [*include_dirs, toolkit / "include", *toolkit.glob("targets/*/include")]
    listed = ";".join(map(os.path.abspath, roots)).encode()
    folder = Path(build_dir, f"archpolicy_adopt_{zlib.crc32(listed):08x}").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "flags").write_bytes(listed)
    options = {"FOLDER": folder / "shadow", "FLAGS_FILE": folder / "flags", "HEADERS": get_include()}
    _run_script("adopt/shadow.cmake", options)
    # PyTorch puts the toolkit's folder before a project's flags, but nvcc puts the host compiler's before both. It
    # splits them at commas, takes a level of backslashes and double quotes off, and gives the rest to a shell.
    escaped = shlex.quote(f"-I{folder / 'shadow'}").translate({ord(mark): "\\" + mark for mark in '\\", '})
    return [f"-Xcompiler={escaped}", f"-I{get_include()}"]


def _run_script(script: str, options: Mapping[str, object]) -> str:
    command = [str(Path(importlib.import_module("cmake").CMAKE_BIN_DIR, "cmake"))]
    command += [f"-D{name}={value}" for name, value in options.items() if value]
    command += ["-P", str(_PREFIX / "share" / "archpolicy" / script)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    report, _, error = done.stderr.partition("CMake Error at ")
    sys.stderr.write(report)
    if done.returncode != 0:
        raise ValueError(error.partition("\n")[2].strip())
    return done.stdout


def _joined(words: str | Iterable[str]) -> str:
    return words if isinstance(words, str) else " ".join(map(str, words))
