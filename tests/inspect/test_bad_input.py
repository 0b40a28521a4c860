"""Damaged files give exit 2 and a reason."""

import os
import random
import resource
import struct
import tarfile
import unittest
import zipfile

from support import AR, CXX, LZ4, ZSTD, Case, container, cubin, deb, dll, image, inspect, ptx, run, zipped, zstd


def patched(data, at, layout, value):
    return data[:at] + struct.pack(layout, value) + data[at + struct.calcsize(layout) :]


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))


class BadInput(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        fatbin = cls.write("good.fatbin", container("80", image("p80", zstd(ptx()), codec=ZSTD, unpacked=len(ptx()))))
        for name in ("one", "two"):
            code = f'.section .nv_fatbin, "a"\n.globl {name}\n{name}: .incbin "good.fatbin"\n'
            cls.write(f"{name}.s", code + '.section .nvFatBinSegment, "a"\n.long 0x466243B1, 1, 0, 0, 0, 0\n')
            cls.build(CXX, "-c", f"{name}.s")
        cls.build(AR, "rcs", "good.a", "one.o", "two.o")
        cls.fatbin = fatbin.read_bytes()
        cls.good = {name: (cls.folder / name).read_bytes() for name in ("good.fatbin", "one.o", "good.a")}
        cls.good["good.whl"] = zipped({"one.o": cls.good["one.o"]})
        cls.good["good.dll"] = dll({".text": b"code", ".nv_fatb": cls.fatbin})
        cls.good["good.deb"] = deb({"./one.o": cls.good["one.o"]})

    def refuses(self, data, reason, *words, name="bad"):
        with self.subTest(reason):
            done = run("inspect", self.write(name, data), *words, preexec_fn=limit_memory)
            self.assertEqual(done.returncode, 2, done.stdout)
            self.assertIn(reason, done.stderr)

    def test_every_truncation(self):
        for name, data in self.good.items():
            with self.subTest(name):
                self.assertEqual(inspect(self.write("whole", data), "--gpu", "8.0", "--verify")["exit"], 0)
                # The first eight bytes of a static library are a whole, empty one.
                # The last byte of an ar file may be padding.
                last = len(data) - data.endswith(b"YZ\n")
                sizes = [size for size in range(last) if data[:size] != b"!<arch>\n"]
                report = inspect(*[self.write(f"cut/{size}", data[:size]) for size in sizes])
                self.assertEqual([each["path"] for each in report["files"]], [])
                self.assertEqual((report["exit"], len(report["errors"])), (2, len(sizes)))

    def test_random_damage_never_crashes(self):
        rng = random.Random(1)
        for name, data in self.good.items():
            paths = []
            for index in range(300):
                damaged = bytearray(data)
                for _ in range(rng.randint(1, 6)):
                    damaged[rng.randrange(len(data))] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
                paths.append(self.write(f"damaged/{index}", damaged))
            with self.subTest(name):
                report = inspect(*paths, "--gpu", "9.0", "--verify")
                self.assertGreaterEqual(len(report["files"]) + len(report["errors"]), 250)

    def test_corrupt_fatbins(self):
        self.refuses(patched(self.fatbin, 4, "<H", 2), "unknown version")
        self.refuses(patched(self.fatbin, 8, "<Q", 2**64 - 16), "a container at byte 16")
        self.refuses(patched(self.fatbin, 20, "<I", 0), "header of too few bytes")
        self.refuses(patched(self.fatbin, 24, "<Q", 2**64 - 64), "an image at byte 80")
        self.refuses(patched(self.fatbin, 44, "<I", 2**31), "no architecture")
        self.refuses(self.fatbin + b"trailing garbage", "no fatbin container")
        self.refuses(container(image("80", b"not ELF")), "not an ELF file")
        self.refuses(container(image("80", cubin()[:100])), "ELF sections")
        self.refuses(container(image("p80", zstd(ptx()), codec=ZSTD, unpacked=5)), "no zstd frame of the declared size")
        self.refuses(container(image("p80", b"\xff" * 64, codec=LZ4, unpacked=100)), "does not unpack")
        self.refuses(container("80", image("p80", b"garbage")), "PTX that does not start", "--verify")

    def test_declared_sizes_are_refused_before_they_are_allocated(self):
        self.refuses(container(image("80", b"\0" * 8, codec=LZ4, unpacked=2**30 + 1)), "past the limit of 1073741824")
        self.refuses(container(image("80", b"\0" * 8, codec=LZ4, unpacked=2**30)), "more than LZ4 can pack")
        self.refuses(container(*["p80"] * 257), "past the limit of 256")
        self.refuses(container() * (2**17 + 1), "past the limit of 131072")
        huge = tarfile.TarInfo("huge.so")
        huge.size = 2**33 + 1
        self.refuses(huge.tobuf(tarfile.GNU_FORMAT) + bytes(1024), "past the limit of 8589934592")
        nested = self.fatbin
        for _ in range(4):
            nested = zipped({"inner.zip": nested})
        self.refuses(nested, "depth of packages")

    def test_a_wheel_with_a_wrong_checksum(self):
        stored = zipped({"a.fatbin": self.fatbin}, zipfile.ZIP_STORED)
        self.refuses(stored.replace(b"kernel", b"kernal"), "CRC")

    def test_files_that_are_not_read(self):
        self.refuses(b"", "an empty file")
        self.refuses(b"plain text\n", "not an ELF file")
        self.refuses(b"!<thin>\n", "thin archive")
        self.refuses(patched(self.good["one.o"], 40, "<Q", 0), "without section headers")
        self.refuses(self.good["one.o"].replace(b".nv_fatbin", b".nv_fatbim"), "not in their usual sections")
        self.refuses(zipped({"a/gpu.pyd": b"MZ\x90\0"}), "does not start as its name says")
        self.refuses(zipped({"a/libgpu.so.13": bytes(100)}), "does not start as its name says")
        self.refuses(zipped({"a/mac.so": b"\xcf\xfa\xed\xfe\7\0"}), "a Mach-O binary")
        os.mkfifo(self.folder / "pipe")
        for path, reason in ((self.folder / "pipe", "not a regular file"), (self.folder / "absent", "No such file")):
            self.assertIn(reason, inspect(path)["errors"][0]["reason"])

    def test_a_bad_file_does_not_hide_the_others(self):
        self.write("mixed/a.fatbin", self.fatbin[:-8])
        report = inspect(self.write("mixed/b.fatbin", self.fatbin).parent, "--gpu", "7.5")
        self.assertEqual((report["exit"], len(report["files"]), len(report["errors"])), (2, 1, 1))


if __name__ == "__main__":
    unittest.main()
