"""archpolicy_adopt in a user's project, with no GPU."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE = os.environ.get("CMAKE", "cmake")

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)
add_subdirectory("${checkout}" archpolicy)
add_subdirectory(dependency)
add_library(headers INTERFACE)
include(adopt.cmake)
"""

# It only preprocesses its file, which shows all that adoption does to it.
DEPENDENCY = """enable_language(CUDA)
add_library(user OBJECT ../user.cu)
set_target_properties(user PROPERTIES CUDA_ARCHITECTURES 80-virtual CUDA_STANDARD 17)
set(CMAKE_CUDA_COMPILE_OBJECT "<CMAKE_CUDA_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -E <SOURCE> -o <OBJECT>")
unset(CMAKE_DEPFILE_FLAGS_CUDA)
"""


class Setup(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(suffix=" [a folder]")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        (cls.folder / "CMakeLists.txt").write_text(PROJECT)
        (cls.folder / "dependency").mkdir()
        (cls.folder / "dependency" / "CMakeLists.txt").write_text(DEPENDENCY)

    def call(self, *words, fails=False):
        done = subprocess.run(
            words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def configure(self, adoption, source="", fails=False):
        (self.folder / "adopt.cmake").write_text(adoption)
        (self.folder / "user.cu").write_text(source)
        return self.call(CMAKE, "-B", "build", f"-Dcheckout={ROOT}", fails=fails)

    def preprocess(self, source, flags="", adoption="archpolicy_adopt(user)"):
        self.configure(f"{adoption}\ntarget_compile_options(user PRIVATE {flags})", source)
        self.call(CMAKE, "--build", "build")
        return next((self.folder / "build").glob("**/user.cu.o")).read_text()

    def test_only_the_header_of_a_routed_call_brings_the_routes(self):
        self.assertNotIn("archpolicy_shadow", self.preprocess("int main() {}"))
        for header in ("cub/block/block_reduce.cuh", "thrust/device_vector.h", "thrust/transform.h"):
            self.assertFalse("route_table" in self.preprocess(f"#include <{header}>\n"), header)
        for header in ("cub/cub.cuh", "cub/device/device_scan.cuh", "thrust/sort.h"):
            self.assertTrue(
                "route_table" in self.preprocess(f"#include <thrust/device_vector.h>\n#include <{header}>\n"), header
            )

    def test_no_macro_changes_the_users_code(self):
        source = "#define Ki 5\n#include <cub/cub.cuh>\n#include <thrust/sort.h>\n#include <thrust/device_vector.h>\n"
        stock, adopted = (
            set(self.preprocess(source, "-Xcompiler=-dM", line).splitlines())
            for line in ("", "archpolicy_adopt(user CONTAINERS)")
        )
        self.assertIn("#define Ki 5", stock)
        self.assertEqual(stock - adopted, set())
        # The others are reserved, or those of the C library, of CUDA and of CCCL.
        names = {re.match(r"#define (\w+)", line)[1] for line in adopted - stock}
        self.assertIn("ARCHPOLICY_VERSION", names)
        ours = " ".join(
            path.read_text() for folder in ("include", "kernels", "cmake") for path in (ROOT / folder).rglob("*.*")
        )
        defined = names & ({"DeviceScan", "device_allocator"} | set(re.findall(r"#define (\w+)", ours)))
        self.assertEqual({name for name in defined if not name.startswith("ARCHPOLICY_")}, set())

    def test_no_macro_of_the_system_is_hidden_from_our_headers(self):
        source = "#include <archpolicy/cub.cuh>\n#include <archpolicy/thrust.cuh>\n"
        macros = set(re.findall(r"^#define (\w+)", self.preprocess(source, "-Xcompiler=-dM"), re.MULTILINE))
        hiding = next((self.folder / "build").glob("**/hide_macros.h")).read_text()
        hidden = set(re.findall(r"#undef (\w+)", hiding))
        self.assertTrue("stderr" in macros and {"Ki", "RADIX_BITS", "BLOCK_THREADS", "ITEMS_PER_THREAD"} <= hidden)
        self.assertEqual(macros & hidden, set())

    def test_a_cccl_that_was_not_tried_stays_stock(self):
        code = self.preprocess("#include <cub/cub.cuh>\n", "-DARCHPOLICY_DETAIL_KNOWS_CCCL=0 -U__CUDA_ARCH__")
        self.assertRegex(code, r"#pragma message.*every call stays stock.*has not been tried with this CCCL")
        self.assertFalse("StockDevice" in code or "route_table" in code)

    def test_mistakes_are_named(self):
        for arguments, message in (
            ("user containers", "'containers' is not an option"),
            ("usre", "there is no target 'usre'"),
            ("headers", "headers compiles nothing"),
        ):
            self.assertIn(message, self.configure(f"archpolicy_adopt({arguments})", fails=True))


if __name__ == "__main__":
    unittest.main()
