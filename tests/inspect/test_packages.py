"""Packages and PTX files are told by their content, whatever their names."""

import bz2
import gzip
import lzma
import tarfile
import unittest
import zipfile

from support import (
    Case,
    archived,
    container,
    cpio,
    deb,
    inspect,
    lz4,
    portable_cpio,
    ptx,
    rpm,
    run,
    tarred,
    zipped,
    zstd,
)

FATBIN = container("80")


class Packages(Case):
    def found(self, name: str, data: bytes) -> list[str]:
        """The binaries in a file that lies in a folder."""
        path = self.write(f"{self.id()}/{name}", data)
        report = inspect(path.parent, "--gpu=9.0", command="check")
        path.unlink()
        self.assertEqual((report["errors"], report["skipped"]), ([], []))
        self.assertEqual(report["exit"], 1)
        return [each["path"][len(f"{path}/") :] for each in report["files"]]

    def refuses(self, data: bytes, reason: str) -> None:
        with self.subTest(reason):
            done = run("check", self.write("bad/blob", data).parent, "--gpu=8.0")
            self.assertEqual(done.returncode, 2)
            self.assertIn(reason, done.stdout)

    def test_every_kind_of_package_under_any_name(self) -> None:
        members = {"lib/k": FATBIN}
        tar = tarred(members)
        link = zipfile.ZipInfo("liblink.so")
        link.external_attr = 0o120777 << 16
        for kind, (data, inside) in {
            "zip": (zipped(members), "lib/k"),
            "zip after a script": (b"#!/usr/bin/env python3\n" + zipped(members), "lib/k"),
            "tar": (tarred(members), "lib/k"),
            "tar whose first name is a magic": (tarred({"#!": b"", **members}), "lib/k"),
            "tar.gz": (gzip.compress(tarred(members)), "lib/k"),
            "tar.bz2": (bz2.compress(tarred(members)), "lib/k"),
            "tar.xz": (lzma.compress(tarred(members)), "lib/k"),
            "tar.zst": (zstd(tarred(members)), "lib/k"),
            "tar.lz4": (lz4(tarred(members)), "lib/k"),
            "tar.gz in two pieces": (b"".join(map(gzip.compress, (tar[:600], tar[600:]))), "lib/k"),
            "tar.gz without an end": (gzip.compress(tar[:1024]), "lib/k"),
            "tar.gz.zst": (zstd(gzip.compress(tar)), "lib/k"),
            "tar that ends with a zip": (tarred({"k": FATBIN, "z": zipped({"text": b"a"})}), "k"),
            "tar with a long name": (tarred({"é" * 200: FATBIN}), "é" * 200),
            "zip with a name in UTF-8": (zipped({"é": FATBIN}), "é"),
            "zip with a link": (zipped({link: b"\1", "k": FATBIN}), "k"),
            "POSIX's cpio": (portable_cpio({"odd": b"1", **members}), "lib/k"),
            "cpio after data": (cpio({"data": bytes(100001), **members}), "lib/k"),
            "deb": (deb(members), "data.tar.xz/lib/k"),
            "ar": (archived({"k/": FATBIN}), "k"),
            "BSD's ar": (archived({"#1/8": b"long\0\0\0\0" + FATBIN}), "long"),
            "cpio": (cpio(members), "lib/k"),
            "rpm": (rpm(gzip.compress(cpio(members))), "lib/k"),
            "cpio with hard links": (cpio({"a.so": b"", "b.so": FATBIN}, links=2), "b.so"),
            "one compressed file": (gzip.compress(FATBIN), "blob"),
            "a compressed zip": (gzip.compress(zipped(members)), "blob/lib/k"),
        }.items():
            with self.subTest(kind):
                self.assertEqual(self.found("blob.bin", data), [inside])
                self.assertEqual(self.found("a.whl", zipped({"blob.bin": data})), [f"blob.bin/{inside}"])
                self.assertEqual(inspect(self.write("named", data), "--gpu=8.0", command="check")["exit"], 0)

    def test_a_container_image(self) -> None:
        layers = {
            "blobs/sha256/01": gzip.compress(tarred({"usr/lib/liba.so": FATBIN})),
            "blobs/sha256/02": tarred({"opt/b.whl": zipped({"b.so": FATBIN, "b.1.gz": gzip.compress(b"manual")})}),
            "03/layer.tar": bytes(1024),
            "index.json": b"{}",
        }
        expected = ["blobs/sha256/01/usr/lib/liba.so", "blobs/sha256/02/opt/b.whl/b.so"]
        self.assertEqual(self.found("image", tarred(layers)), expected)

    def test_data_is_passed_over(self) -> None:
        members = {
            "manual.1.gz": gzip.compress(b"text"),
            "nothing.gz": gzip.compress(b""),
            "script": b"#!/bin/sh\n",
            "notes": b"MZ is a text\n" * 10,
            "mesh.obj": b"v 0 0 0\n",
            "libscript.so": b"INPUT(liba.so.1)",
            "numbers": b"0707012345",
            "empty.zip": zipped({}),
            "k": FATBIN,
        }
        self.assertEqual(self.found("a.whl", zipped(members)), ["k"])
        self.assertEqual(inspect(self.write("manual.gz", members["manual.1.gz"]))["exit"], 2)

    def test_damage_is_named(self) -> None:
        self.refuses(zipped({"k": FATBIN})[:-30], "a zip file without its directory")
        self.refuses(gzip.compress(tarred({"k": FATBIN}))[:-40], "truncated or corrupt package")
        self.refuses(tarred({"a": FATBIN, "b": FATBIN})[:1024], "a tar file without its end")
        for pack in (bytes, gzip.compress):
            two = tarred({"a": FATBIN, "second": FATBIN})
            self.refuses(pack(two.replace(b"second", b"sekond")), "truncated or corrupt package")
            self.refuses(pack(cpio({"a": FATBIN})[:-124]), "truncated or corrupt package")
        self.refuses(archived({"debian-binary": b"2.0\n"}), "a .deb without its data")
        self.refuses(rpm(b"\x5d\0\0 of another compression"), "whose compression is not read")

    def test_the_limits_hold_in_each_format(self) -> None:
        huge = tarfile.TarInfo("huge")
        huge.size = 2**33 + 1
        payload = gzip.compress(huge.tobuf(tarfile.GNU_FORMAT) + bytes(1024))
        self.refuses(archived({"debian-binary": b"2.0\n", "data.tar.gz": payload}), "past the limit of 8589934592")
        self.refuses(tarred({"x" * 5000: FATBIN}), "past the limit of 4096")
        for wrap in (archived, cpio, tarred, zipped):
            nested = wrap({"a": wrap({"b": wrap({"c": FATBIN})})})
            self.assertEqual(self.found("blob", nested), ["a/b/c"])
            self.refuses(wrap({"d": nested}), "depth of packages")
            self.refuses(wrap({"a": wrap({"b": wrap({"c": gzip.compress(FATBIN)})})}), "depth of packages")

    def test_ptx_is_judged_by_its_target_and_version(self) -> None:
        body = "\n.visible .entry k() { ret; }\n"
        for name, text, words, code in (
            ("k", ".version 8.7\n.target sm_90", "--gpu=12.0", 0),
            ("k", ".version 8.7\n.target sm_90", "--gpu=8.9", 1),
            ("k", ".version 8.7\n.target sm_90", "--gpu=9.0 --no-jit", 1),
            ("k", ".version 8.7\n.target sm_90", "--gpu=9.0 --driver=12.6", 1),
            ("k", ".version 8.7\n.target sm_90", "--gpu=9.0 --driver=12.8", 0),
            ("k", "\ufeff// .target sm_50\r\n.version\t8.0\r\n.target sm_90a, debug\r", "--gpu=9.0", 0),
            ("k", "/* .target sm_50 */ .version 8.0 .target texmode_independent, sm_90a", "--gpu=10.0", 1),
            ("k", ".version 8.8\n.target sm_100f", "--gpu=10.3", 0),
            ("k", ".version 3.2\n.target sm_20", "--gpu=7.5", 0),
            ("k.ptx", "// A licence.\n" * 1000 + ".version 8.0\n.target sm_80", "--gpu=9.0", 0),
        ):
            with self.subTest(text[-50:], words=words):
                wheel = self.write("a.whl", zipped({name: (text + body).encode()}))
                for path in (self.write(name, text + body), wheel):
                    report = inspect(path, *words.split(), command="check")
                    self.assertEqual((report["exit"], report["no_device_code"]), (code, []))
        self.assertIn("\n  named\n", run("check", self.write("k.ptx", ptx("named")), "--gpu=7.5").stdout)


if __name__ == "__main__":
    unittest.main()
