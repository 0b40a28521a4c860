"""Each kind of file, as the real tools make it."""

import platform
import tarfile
import unittest
import zipfile

from support import AR, CXX, NVCC, Case, container, gencode, inspect, run


class Formats(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write("wide.cu", "__global__ void wide() {}\nint main() {}")
        cls.write("narrow.cu", 'extern "C" __global__ void narrow() {}')
        cls.write("host.cpp", "int host() { return 0; }")
        lz4 = ["-Xfatbin=-compress-all", "--compress-mode=speed"]
        cls.build(NVCC, "-c", "-Xcompiler=-fPIC", *gencode("80 90a"), "--compress-mode=size", "wide.cu")
        cls.build(NVCC, "-c", "-Xcompiler=-fPIC", *gencode("80"), *lz4, "narrow.cu", "-o", "a_long_member_name.o")
        cls.build(CXX, "-shared", "host.cpp", "-o", "libhost.so")
        objects = ["wide.o", "a_long_member_name.o"]
        cls.build(AR, "rcs", "libboth.a", *objects, "host.cpp")
        cls.build(CXX, "-shared", *objects, "-o", "libboth.so")
        cls.build(NVCC, *objects, "-o", "program")

    def check_both(self, file):
        failed = [each for each in file["gpus"][0]["containers"] if each["verdict"] == "fails"]
        self.assertEqual([file["containers"][each["container"]]["kernels"] for each in failed], [["narrow"]])
        self.assertEqual(file["gpus"][0]["native"], 1)
        self.assertIn({"lz4", "zstd"}, [set(each["compression"]) for each in file["images"]])

    def test_libraries_and_programs(self):
        for name in ("libboth.a", "libboth.so", "program"):
            with self.subTest(name):
                report = inspect(self.folder / name, "--gpu", "9.0", "--verify")
                self.assertEqual(report["exit"], 1)
                self.check_both(report["files"][0])
        self.assertIn("a_long_member_name.o, container", run("inspect", self.folder / "libboth.a").stdout)

    def test_the_empty_container_of_nvccs_link_fails_nothing(self):
        report = inspect(self.folder / "program", "--gpu", "8.6")
        self.assertEqual(report["exit"], 0)
        self.assertEqual(sorted(each["judged"] for each in report["files"][0]["containers"]), [False, True, True])

    def test_a_container_of_variables_alone_is_not_empty(self):
        self.write("variable.cu", "__constant__ int table[4] = {1};")
        self.build(NVCC, "-fatbin", *gencode("80"), "variable.cu")
        self.assertEqual(inspect(self.folder / "variable.fatbin", "--gpu", "9.0")["exit"], 1)

    def test_objects_and_cubins(self):
        self.assertEqual(inspect(self.folder / "wide.o", "--gpu", "8.0,9.0")["exit"], 0)
        self.build(NVCC, "-dc", "-dlto", "-arch=sm_80", "narrow.cu", "-o", "lto.o")
        (file,) = inspect(self.folder / "lto.o", "--verify")["files"]
        self.assertEqual({each["kind"] for each in file["images"]}, {"ptx", "lto"})
        self.assertEqual(file["containers"][0]["role"], "relocatable")
        for target in ("90a", "100f", "100"):
            self.build(NVCC, "-cubin", *gencode(target), "narrow.cu")
            self.assertEqual(inspect(self.folder / "narrow.cubin")["files"][0]["images"][0]["target"], target)

    def test_wheels_and_folders(self):
        root = self.write("tree/notes.txt", "text").parent
        with zipfile.ZipFile(root / "a-1.0-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.write(self.folder / "libboth.so", "a/lïb.so")
            wheel.write(self.folder / "libhost.so", "a/host.so")
            wheel.writestr("a/__init__.py", "")
        with tarfile.open(root / "b.tar.gz", "w:gz") as package:
            package.add(self.folder / "libboth.a", "libboth.a")
        self.write("tree/lib/libboth.so.1", (self.folder / "libboth.so").read_bytes())
        self.write("tree/lib/libscript.so", "INPUT(libboth.so.1)")
        (root / "lib/libboth.so").symlink_to("libboth.so.1")
        (root / "lib/loop").symlink_to("..")
        (root / "lib/dangling").symlink_to("absent")
        (root / "program").symlink_to("../program")

        report = inspect(root, "--gpu", "9.0")
        self.assertEqual((report["exit"], report["errors"]), (1, []))
        files = {each["path"][len(f"{root}/") :]: each for each in report["files"]}
        self.assertEqual(files.pop("a-1.0-py3-none-any.whl/a/host.so")["containers"], [])
        expected = ["a-1.0-py3-none-any.whl/a/lïb.so", "b.tar.gz/libboth.a", "lib/libboth.so.1", "program"]
        self.assertEqual(list(files), expected)
        for file in files.values():
            self.check_both(file)

    def test_elf_files_of_other_kinds(self):
        self.write("k.fatbin", container("80"))
        many = "".join(f'.section .s{index}, "a"\n' for index in range(66000))
        for name, flags, ahead in (("many.o", [], many), ("narrow32.o", ["-m32"], "")):
            with self.subTest(name):
                if flags and platform.machine() != "x86_64":
                    self.skipTest("the assembler has no 32-bit mode")
                self.write("k.s", ahead + '.section .nv_fatbin, "a"\n.incbin "k.fatbin"\n')
                self.build(CXX, "-c", *flags, "k.s", "-o", name)
                self.assertEqual(inspect(self.folder / name, "--gpu=8.0", command="check")["exit"], 0)
        big_endian = inspect(self.write("firmware", b"\x7fELF\1\2\1".ljust(64, b"\0")))
        self.assertEqual((big_endian["exit"], big_endian["files"][0]["containers"]), (0, []))

    def test_no_device_code_is_said(self):
        done = run("inspect", self.folder / "libhost.so", "--gpu", "9.0")
        self.assertEqual((done.returncode, done.stdout), (0, "no device code found in 1 binary file\n"))


if __name__ == "__main__":
    unittest.main()
