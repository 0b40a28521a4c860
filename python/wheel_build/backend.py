"""scikit-build-core's backend, with the manylinux tag that auditwheel finds for the wheel."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scikit_build_core import build

build_sdist = build.build_sdist
get_requires_for_build_sdist = build.get_requires_for_build_sdist
get_requires_for_build_wheel = build.get_requires_for_build_wheel
prepare_metadata_for_build_wheel = build.prepare_metadata_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        wheel = Path(folder, build.build_wheel(folder, config_settings, metadata_directory))
        tagged = Path(folder, "tagged")
        # A toolchain may be newer than every manylinux policy. Its wheel still serves the machine that built it.
        if subprocess.call([sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", tagged, wheel]) == 0:
            (wheel,) = tagged.iterdir()
        else:
            print(f"warning: {wheel.name} has no manylinux tag, so no package index takes it", file=sys.stderr)
        Path(wheel_directory).mkdir(parents=True, exist_ok=True)
        shutil.copy(wheel, wheel_directory)
    return wheel.name
