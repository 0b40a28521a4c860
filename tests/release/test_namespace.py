"""Two releases in one program. A copy of the headers with another namespace stands for the other release."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NVCC = os.environ.get("CUDACXX", "nvcc")

SHARED = """
#include <archpolicy/dispatch.cuh>
struct family {
  struct policy { int threads; };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {32}; }
  template <class Arch> __device__ static void run(Arch) {}
};
archpolicy::status give_status();
void take_status(const archpolicy::status&);
archpolicy::plan<family> give_plan();
int plain_result();
"""
LIBRARY = """
archpolicy::status give_status() { return {}; }
void take_status(const archpolicy::status&) {}
archpolicy::plan<family> give_plan() { return archpolicy::prepare<family>(); }
int plain_result() { return archpolicy::text().append("%d", 1).c_str()[0]; }
"""
PROGRAM = """
#ifdef HANDS_OVER
void hand_over() { take_status(give_status()), give_plan(); }
#endif
int main() { return plain_result() == archpolicy::text().append("%d", 1).c_str()[0] ? 0 : 1; }
"""


class Releases(unittest.TestCase):
    def nvcc(self, *words):
        command = [NVCC, "-std=c++17", "-arch=compute_75", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def build(self, *words):
        done = self.nvcc(*words)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_version_is_the_projects(self):
        major, minor, patch = map(
            int, re.search(r"archpolicy VERSION (\d+)\.(\d+)\.(\d+)", (ROOT / "CMakeLists.txt").read_text()).groups()
        )
        header = (ROOT / "include/archpolicy/version.hpp").read_text()
        self.assertIn(f"#define ARCHPOLICY_VERSION {major * 10000 + minor * 100 + patch}\n", header)
        self.assertEqual(re.findall(r"\bv\d+_\d+\b", header), [f"v{major}_{minor}"] * 2)

    def test_two_releases(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(ROOT / "include", self.folder / "other")
        version = self.folder / "other/archpolicy/version.hpp"
        version.write_text(re.sub(r"\bv\d+_\d+\b", "v9_9", version.read_text()))
        (self.folder / "library.cu").write_text(SHARED + LIBRARY)
        (self.folder / "program.cu").write_text(SHARED + PROGRAM)
        self.build("-Iother", "-c", "library.cu", "-o", "other.o")
        self.build(f"-I{ROOT / 'include'}", "-c", "library.cu", "-o", "same.o")
        self.build(f"-I{ROOT / 'include'}", "-c", "program.cu", "-DHANDS_OVER", "-o", "hands_over.o")

        self.build(f"-I{ROOT / 'include'}", "program.cu", "other.o", "-o", "both")
        subprocess.run([self.folder / "both"], check=True)
        self.build("hands_over.o", "same.o")
        mixed = self.nvcc("hands_over.o", "other.o")
        for function in ("give_status", "take_status", "give_plan"):
            self.assertRegex(mixed.stderr, f"undefined .*{function}")


if __name__ == "__main__":
    unittest.main()
