"""The command against cuobjdump, image by image, on each library in the folder LIBRARIES up to MAX_MEGABYTES."""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import inspect

CUOBJDUMP = shutil.which(os.environ.get("CUOBJDUMP", "cuobjdump"))
KINDS = {"elf": "cubin", "ptx": "ptx", "nvvm": "lto"}


def cuobjdump(*words):
    return subprocess.run([CUOBJDUMP, *words], capture_output=True, text=True, check=False).stdout


def their_images(path):
    images = []
    for kind, header in re.findall(r"^Fatbin (\w+) code:\n((?:.+\n)+)", cuobjdump("-all", path), re.MULTILINE):
        version = ".".join(re.search(r"code version = \[(\d+),(\d+)\]", header).groups()) if kind == "ptx" else None
        images.append((KINDS[kind], re.search(r"arch = sm_(\w+)", header)[1], "\ncompressed" in header, version))
    return sorted(images)


def our_images(file):
    """cuobjdump reads the fatbin sections alone."""
    images = [image for each in file["containers"] if each["role"] != "embedded" for image in each["images"]]
    return sorted((one["kind"], one["target"], one["compression"] != "none", one.get("ptx_version")) for one in images)


class Cuobjdump(unittest.TestCase):
    def test_every_library(self):
        limit = float(os.environ.get("MAX_MEGABYTES", "inf")) * 1e6
        paths = {path.resolve() for path in Path(os.environ["LIBRARIES"]).glob("lib*") if path.stat().st_size < limit}
        total = 0
        for path in sorted(paths):
            with self.subTest(path.name):
                (file,) = inspect(path)["files"]
                self.assertEqual(our_images(file), their_images(path))
                total += len(our_images(file))
        print(f"{len(paths)} libraries, {total} images")
        self.assertGreater(total, 0)


if __name__ == "__main__":
    if CUOBJDUMP is None:
        print("skipped: no cuobjdump")
        sys.exit(77)
    unittest.main()
