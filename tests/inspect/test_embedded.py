"""Device code that a binary keeps as its own data is judged like any other."""

import json
import unittest

from support import AR, CXX, NVCC, Case, container, cubin, dll, gencode, image, inspect, run, zipped


def module(kernel="held", target="80", version="8.0"):
    return f"// A comment.\n.version {version}\n.target sm_{target}\n.visible .entry {kernel}() {{ ret; }}\n".encode()


class Embedded(Case):
    def found(self, *pieces):
        """The images of each container in a DLL whose data is these pieces."""
        report = inspect(self.write("a.dll", dll({".rdata": b"".join(pieces)})), "--verify")
        self.assertEqual(report["errors"], [])
        containers = report["files"][0]["containers"]
        self.assertLessEqual({each["role"] for each in containers}, {"embedded"})
        return [" ".join(f"{one['kind']} {one['target']}" for one in each["images"]) for each in containers]

    def test_ptx_in_a_string_beside_an_ordinary_library(self):
        self.write("held.cpp", f"const char* text() {{ return {json.dumps(module(version='8.7').decode())}; }}")
        self.build(CXX, "-c", "-fPIC", "held.cpp")
        self.build(CXX, "-shared", "held.o", "-o", "libheld.so")
        self.build(AR, "rcs", "libheld.a", "held.o")
        for name in ("held.o", "libheld.so", "libheld.a"):
            with self.subTest(name):
                members = {name: (self.folder / name).read_bytes(), "ordinary.fatbin": container("80")}
                wheel = self.write("a.whl", zipped(members))
                done = run("check", wheel, "--gpu=8.0", "--driver=12.4")
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stdout, f"{name}: fails on 8.0: ptx 80 needs driver 12.8 .*\n  held\n")
                self.assertEqual(run("check", wheel, "--gpu=8.0", "--driver=12.8").returncode, 0)

    def test_what_nvcc_makes_in_an_array(self):
        self.write("kernel.cu", 'extern "C" __global__ void held() {}')
        for kind in ("ptx", "cubin", "fatbin"):
            with self.subTest(kind):
                self.build(NVCC, f"-{kind}", *gencode("90a"), "kernel.cu", "-o", "image")
                numbers = ",".join(map(str, (self.folder / "image").read_bytes()))
                self.write("array.cpp", f"unsigned char image[] = {{{numbers}, 0}};")
                self.build(CXX, "-shared", "array.cpp", "-o", "libarray.so")
                self.assertEqual(run("check", self.folder / "libarray.so", "--gpu=9.0a").returncode, 0)
                self.assertIn("\n  held\n", run("check", self.folder / "libarray.so", "--gpu=10.0").stdout)

    def test_images_of_the_same_kernels_are_alternatives(self):
        self.assertEqual(self.found(module("a", "75"), b"\0", module("a", "90")), ["ptx 75 ptx 90"])
        self.assertEqual(self.found(module("a", "75"), b"\0", module("b", "90")), ["ptx 75", "ptx 90"])
        self.assertEqual(self.found(module(), module(), module(target="90")), ["ptx 80 ptx 90", "ptx 80"])

    def test_a_fatbins_images_count_once(self):
        self.assertEqual(self.found(b"odd", container("80", "p80"), container("90")), ["cubin 80 ptx 80", "cubin 90"])

    def test_code_is_found_at_any_place_and_of_any_length(self):
        for ahead in range((256 << 10) - 60, (256 << 10) + 1, 5):
            self.assertEqual(self.found(bytes(ahead), module().replace(b"\n", b"\r\n")), ["ptx 80"], ahead)
        long = module().replace(b".visible", b"// .version\n" * 50000 + b".visible")
        self.assertEqual(self.found(long, b"\0", container("90")), ["ptx 80", "cubin 90"])

    def test_what_only_looks_like_code_is_passed_over(self):
        for piece in (
            b"package.version\0",
            module(version="%d.%d"),
            module(target="%d"),
            module().replace(b"\n.target", b"\0.target"),
            module().replace(b".entry", b".func"),
            container("80")[:8] + bytes(8),
            container("80")[:-9],
            container(image("l80", b"opaque")),
            cubin()[:70],
            b"\x7fELF",
        ):
            with self.subTest(piece[:60]):
                self.assertEqual(self.found(piece), [])


if __name__ == "__main__":
    unittest.main()
