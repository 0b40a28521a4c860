"""Builds with the flags, and reads the images back from the files."""

import os
import struct
import subprocess
import tempfile
import unittest
import unittest.mock
from pathlib import Path

from test_lists import CMAKE, NVCC, Result

PROJECT = Path(__file__).resolve().parent / "project"
PREFIXES = {1: "p", 2: "", 8: "lto"}


def images_of(path):
    """The first fatbin in the file, as the sorted names of its images and the set of their codecs."""
    data = Path(path).read_bytes()
    start = data.index(b"\x50\xed\x55\xba\x01\x00\x10\x00")
    at = start + 16
    end = at + struct.unpack_from("<Q", data, start + 8)[0]
    names, codecs = [], set()
    while at < end:
        kind, header, size, sm, flags = struct.unpack_from("<H2xIQ12xI8xQ", data, at)
        suffix = "a" if flags & 0x100000 else "f" if flags & 0x200000 else ""
        names.append(f"{PREFIXES[kind]}{sm}{suffix}")
        codecs.add("zstd" if flags & 0x8000 else "lz4" if flags & 0x2000 else "none")
        at += header + size
    return sorted(names), codecs


def cmake(*words):
    done = subprocess.run([CMAKE, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.returncode, " ".join(done.stdout.split())


def images_in(build, target, name="kernel.cu.o"):
    (path,) = Path(build, "CMakeFiles", f"{target}.dir").rglob(name)
    return images_of(path)


class Builds(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.build = Path(folder.name, "a build")
        cls.configured = cls.configure("")

    @classmethod
    def configure(cls, mistake):
        return cmake("-S", PROJECT, "-B", cls.build, f"-DMISTAKE={mistake}")

    def images(self, target, name):
        return images_in(self.build, target, name)

    def test_a_project(self):
        code, log = self.configured
        self.assertEqual(code, 0, log)
        self.assertIn("listed: CUDA", log)
        self.assertIn("blackwell.cu: notice: not built: no listed target has family 100", log)
        self.assertIn("built: TRUE FALSE", log)
        code, log = cmake("--build", self.build)
        self.assertEqual(code, 0, log)

        self.assertEqual(self.images("untouched", "kernel.cu.o"), (["89"], {"none"}))
        self.assertEqual(self.images("listed", "kernel.cu.o"), (["100f", "120", "80", "90a", "p120"], {"zstd"}))
        self.assertEqual(self.images("crossed", "kernel.cu.o"), (["90"], {"lz4"}))
        self.assertEqual(self.images("with_lto", "kernel.cu.o")[0], ["lto100f", "p100f", "p75"])
        self.assertEqual(self.images("narrowed", "kernel.cu.o"), (["80", "90a", "p80"], {"none"}))
        self.assertEqual(self.images("narrowed", "late.cu.o"), (["80", "90a", "p80"], {"none"}))
        self.assertEqual(self.images("narrowed", "hopper.cu.o"), (["90a"], {"none"}))
        self.assertEqual(self.images("narrowed", "cmake_device_link.o"), (["80", "90a"], {"none"}))

        code, log = cmake("--build", self.build, "--target", "unseen")
        self.assertNotEqual(code, 0)
        self.assertIn("this file has no architectures", log)

    def test_mistakes_stop_the_configure_step(self):
        hide_gpus = unittest.mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="")
        for mistake, reason in (
            ("target_architectures(untouched ARCHITECTURES native)", "shows no GPU"),
            ("target_architectures(untouched ARCHITECTURES)", "ARCHITECTURES is empty"),
            ("target_architectures(untouched PTX all COMPRES size ARCHITECTURES 80)", "'COMPRES' is not an option"),
            ("target_architectures(listed ARCHITECTURES 80)", "already set"),
            ("source_architectures(untouched SOURCES hopper.cu FEATURE wgmma)", "first"),
            ("source_architectures(crossed SOURCES hopper.cu FEATURE wgmma REQUIRED)", "no listed target has wgmma"),
        ):
            with self.subTest(mistake), hide_gpus:
                code, log = self.configure("archpolicy_" + mistake)
                self.assertNotEqual(code, 0)
                self.assertIn(reason, log)
        self.assertEqual(self.configure("")[0], 0)

    def test_the_scripts_flags(self):
        for architectures, options, codec in (
            ("86-real;75-virtual;compute_90", {"COMPRESS": "none"}, "none"),
            ("9.0a 10.0 10.0a", {"COMPRESS": "size"}, "zstd"),
            ("100 100f 10.1", {"COMPRESS": "size", "MIN_DRIVER": "535"}, "lz4"),
        ):
            with self.subTest(architectures):
                result = Result(architectures, CUDA_VERSION="", **options)
                fatbin = self.build / "script.fatbin"
                subprocess.check_call([NVCC, *result.stdout.split(), "-fatbin", PROJECT / "kernel.cu", "-o", fatbin])
                self.assertEqual(images_of(fatbin), (sorted(result.images.split()), {codec}))


if __name__ == "__main__":
    unittest.main()
