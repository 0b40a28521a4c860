"""The gate passes only what it has read and found to run."""

from __future__ import annotations

import unittest
from pathlib import Path

from support import Case, container, cubin, dll, image, inspect, run, zipped

GOOD = container("80", "p80")
HOST_ONLY = dll({".text": b"code"})
SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c\0\4"


class Check(Case):
    def check(self, code: int, *words: str | Path) -> list[str]:
        done = run("check", *words, cwd=self.folder)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return (done.stdout + done.stderr).splitlines()

    def test_a_pass_is_one_line_for_each_gpu(self) -> None:
        self.write("a.whl", zipped({"a.fatbin": GOOD, "b.fatbin": container("80", "90"), "c.dll": HOST_ONLY}))
        lines = self.check(0, "a.whl", "--gpu", "8.6,9.0")
        self.assertEqual(lines, ["GPU 8.6: runs 2 binaries natively", "GPU 9.0: runs 2 binaries, 1 with JIT"])

    def test_only_what_fails_follows_with_its_names_demangled(self) -> None:
        hopper = container(image("90a", cubin(b"_ZN4gemm6hopperIfEEvPT_")))
        self.write(
            "a.whl", zipped({"a.fatbin": GOOD, "b.fatbin": hopper, "c.fatbin": container(image("90", cubin(b"f")))})
        )
        expected = [
            "GPU 8.0: fails in 2 of 3 binaries",
            "GPU 8.6: fails in 2 of 3 binaries",
            "GPU 9.0: runs 3 binaries, 1 with JIT",
            "a.whl/b.fatbin: fails on 8.0 8.6: no image for this GPU (has cubin 90a)",
            "  void gemm::hopper<float>(float*)",
            "a.whl/c.fatbin: fails on 8.0 8.6: no image for this GPU (has cubin 90)",
            "  f",
        ]
        self.assertEqual(self.check(1, "a.whl", "--gpu", "8.0 8.6 9.0"), expected)

    def test_it_takes_the_options_of_inspect(self) -> None:
        self.write("a.fatbin", GOOD + container("90"))
        self.check(0, "a.fatbin", "--gpu=9.0", "--verify", "--driver=610.43.02")
        self.assertIn("needs JIT", self.check(1, "a.fatbin", "--gpu=9.0", "--no-jit")[1])
        self.assertIn("no PTX", self.check(1, "a.fatbin", "--gpu=9.0", "--force-jit")[1])
        self.assertIn("9.0; on 8.0 in 2 of 2", self.check(1, "a.fatbin", "--gpu=8.0,9.0", "--driver=11.4")[2])
        self.assertIn("1 only in part", self.check(0, "a.fatbin", "--gpu=8.0", "--allow-partial")[0])
        self.assertIn("needs --gpu", self.check(2, "a.fatbin")[0])
        self.assertIn("needs a file", self.check(2, "--gpu=8.0")[0])

    def test_no_device_code_fails(self) -> None:
        (self.folder / "empty").mkdir()
        self.write("pure.whl", zipped({"a.py": b""}))
        self.write("host.whl", zipped({"a.pyd": HOST_ONLY}))
        self.write("stub.ptx", ".version 8.0\n.target sm_80\n")
        self.write("good.fatbin", GOOD)
        for name in ("empty", "pure.whl", "host.whl", "stub.ptx"):
            with self.subTest(name):
                complaint = f"{name}: no device code found"
                self.assertEqual(self.check(1, name, "--gpu=9.0"), ["GPU 9.0: no device code", complaint])
                self.assertEqual(self.check(1, "good.fatbin", name, "--gpu=9.0")[1:], [complaint])
                report = inspect(self.folder / name, "--gpu=9.0")
                self.assertEqual((report["exit"], report["no_device_code"]), (0, [str(self.folder / name)]))

    def test_what_is_skipped_fails_check_and_is_a_warning_of_inspect(self) -> None:
        for name, data, reason in (
            ("blob", SEVEN_ZIP, "a 7-Zip file"),
            ("root", b"hsqs\0\0", "a SquashFS image"),
            ("lib.so", b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
            ("cuda.run", b"#!/bin/sh\n" + b"# text\n" * 2000 + b"\x1f\x8b\x08\0", "a script with a payload"),
            ("a.deb", bytes(100), "named like a binary or a package"),
            ("lto.o", b"BC\xc0\xde\0", "named like a binary or a package"),
            ("a.dll", b"", "an empty file"),
            ("a.ptx", b".version 8.0\n.target sm_{arch}\n", "does not start with PTX's"),
            ("a.exe", dll({"UPX0": b""}), "UPX"),
        ):
            with self.subTest(name):
                wheel = self.write("a.whl", zipped({"good.fatbin": GOOD, name: data}))
                self.assertRegex(self.check(2, "a.whl", "--gpu=8.0")[1], f"^a.whl/{name}: not read: .*{reason}")
                self.check(0, "a.whl", "--gpu=8.0", "--exclude", name)
                done = run("inspect", wheel, "--gpu=8.0")
                self.assertEqual(done.returncode, 0)
                self.assertIn(f"warning: skipped {wheel}/{name}", done.stderr)
                report = inspect(wheel, "--gpu=8.0", command="check")
                self.assertEqual([each["path"] for each in report["skipped"]], [f"{wheel}/{name}"])
                self.assertEqual(inspect(self.write(name, data))["exit"], 2)

    def test_a_link_to_a_missing_library_fails(self) -> None:
        self.write("links/a.fatbin", GOOD)
        (self.folder / "links/libgone.so").symlink_to("absent")
        self.assertIn("libgone.so: not read: a link to nothing", self.check(2, "links", "--gpu=8.0")[1])

    def test_many_failures_fit_in_20_lines(self) -> None:
        for count in (5, 16, 17, 300):
            with self.subTest(count):
                self.write("a.whl", zipped({f"{index}.fatbin": container("75") * 3 for index in range(count)}))
                lines = self.check(1, "a.whl", "--gpu=8.0,8.6,9.0,12.0")
                self.assertLessEqual(len(lines), 20)
                named = sum(": fails on" in line for line in lines)
                self.assertEqual(named, count if count <= 16 else 15)
                self.assertEqual(lines[-1] == f"and {count - named} more, which --json lists", count > 16)

    def test_members_are_chosen_by_pattern(self) -> None:
        members = {"a/lib_cu118.fatbin": container("70"), "a/new/lib_cu130.fatbin": GOOD, "a/cu131.txt": b"text"}
        self.write("cu130.whl", zipped({**members, "a/lib_cu110.so": b"\0damaged"}))
        self.check(2, "cu130.whl", "--gpu=8.0")
        for option in ("*cu130*", "new", "./a/new/", "a\\new", " lib_cu13?.fatbin\r\n", "a/*/*.fatbin"):
            with self.subTest(option):
                lines = self.check(0, "cu130.whl", "--gpu=8.0", "--include", option)
                self.assertEqual(lines, ["GPU 8.0: runs 1 binary natively"])
        self.check(0, "cu130.whl", "--gpu=8.0", "--exclude=*cu118*", "--exclude=*.so")
        self.check(0, "cu130.whl", "--gpu=8.0", "--include=*.fatbin", "--exclude=*118*")
        self.check(1, "cu130.whl", "--gpu=8.0", "--exclude=a")
        lines = self.check(2, "cu130.whl", "--gpu=8.0", "--include=*cu130*", "--include=*cu131*")
        self.assertIn("*cu131*: not read: --include matches no binary", lines[1])
        self.assertIn("need a pattern", self.check(2, "cu130.whl", "--gpu=8.0", "--exclude", "")[0])

    def test_a_library_is_included_by_the_name_of_a_link(self) -> None:
        self.write("lib/liba.so.1", GOOD)
        (self.folder / "lib/liba.so").symlink_to("liba.so.1")
        self.check(0, "lib", "--gpu=8.0", "--include=liba.so")

    def test_a_cubin_under_thors_old_number_is_unconfirmed(self) -> None:
        path = self.write("thor.fatbin", container("101"))
        self.assertIn("GPU 11.0: native, cubin 101 (unconfirmed)", run("inspect", path, "--gpu=11.0").stdout)
        report = inspect(path, "--gpu=10.1,11.0")
        marks = [(gpu["verdict"], gpu.get("unconfirmed")) for gpu in report["files"][0]["gpus"]]
        self.assertEqual((report["exit"], marks), (0, [("native", None), ("native", True)]))
        self.assertIn("cubin 101 is unconfirmed", self.check(1, path, "--gpu=11.0")[1])
        self.assertIn("1 with JIT", self.check(0, self.write("thor.fatbin", container("101", "p90")), "--gpu=11.0")[0])

    def test_inspect_ends_a_package_with_a_summary(self) -> None:
        members = {"a.fatbin": GOOD, "b.zip": zipped({"b.fatbin": container("90")}), "c.dll": HOST_ONLY, "d": SEVEN_ZIP}
        self.write("a.whl", zipped(members))
        expected = [
            "a.whl: 3 binaries, 2 with device code; 1 file not read",
            "  GPU 8.0 8.6: fails in 1 of 2 binaries",
            "  GPU 9.0: runs 2 binaries, 1 with JIT",
        ]
        self.assertEqual(
            run("inspect", "a.whl", "--gpu=8.0,8.6,9.0", cwd=self.folder).stdout.splitlines()[-3:], expected
        )


if __name__ == "__main__":
    unittest.main()
