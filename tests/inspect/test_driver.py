"""The command against what driver 580 ran on a 9.0 card. With ON_CARD=1, those answers against the card at hand too."""

import ctypes
import os
import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import NVCC, Case, gencode, inspect, run

ON_CARD = "ON_CARD" in os.environ
FORCED = ("--force-jit", "CUDA_FORCE_PTX_JIT")
DISABLED = ("--no-jit", "CUDA_DISABLE_PTX_JIT")

# The images, the driver's mode, and the image that runs.
FATBINS = [
    ("90", None, "90"),
    ("90 90a", None, "90a"),
    ("90a 90", None, "90a"),
    ("90 p90a", None, "90"),
    ("p90 p90a", None, "p90a"),
    ("p90a p90", None, "p90a"),
    ("p90 90a", None, "90a"),
    ("p90 90a", FORCED, "p90"),
    ("80", None, None),
    ("80 p80", None, "p80"),
    ("80 p80", DISABLED, None),
    ("p75 p86 89", None, "p86"),
    ("80>90", None, "80>90"),
    ("80>90 p90", None, "80>90"),
    ("75>90 86", None, "75>90"),
    ("90>90a", None, "90>90a"),
    ("p80 90 100", None, "90"),
    ("p80 90 100", FORCED, "p80"),
    ("p89 100f", None, "p89"),
    ("p100 120", None, None),
]

# Relocatable code: the images of the object, those of the device link, the driver's mode, and the verdict.
LINKS = [
    ("80 p80", "90", None, "native"),
    ("80 p80", "80", None, "jit"),
    ("80 p80", "80", DISABLED, "fails"),
    ("80 p80", "75", None, "jit"),
    ("80 p80", "p80", None, "jit"),
    ("80", "80", None, "fails"),
    ("80 90", "80", None, "jit"),
]

KERNEL = """
extern "C" __global__ void witness(int* out) {
#if defined(__CUDA_ARCH_SPECIFIC__)
  *out = __CUDA_ARCH__ + 1;
#elif defined(__CUDA_ARCH__)
  *out = __CUDA_ARCH__;
#endif
}
int main() {
  int* out = nullptr;
  if (cudaMallocHost(&out, sizeof(int)) != cudaSuccess) return 2;
  *out = 0;
  witness<<<1, 1>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess && *out != 0 ? 0 : 1;
}
"""


def print_what_runs(paths):
    """Each fatbin's code, as the kernel itself tells it, or the driver's error."""
    cuda = ctypes.CDLL("libcuda.so.1")
    context, out = ctypes.c_void_p(), ctypes.POINTER(ctypes.c_int)()
    assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda.cuCtxSetCurrent(context) == cuda.cuMemAllocHost_v2(ctypes.byref(out), 4) == 0
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(out))
    for path in paths:
        module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
        error = (
            cuda.cuModuleLoad(ctypes.byref(module), path.encode())
            or cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"witness")
            or cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, arguments, None)
            or cuda.cuCtxSynchronize()
        )
        print(f"error{error}" if error else f"{out[0] // 10}{'a' * (out[0] % 10)}")


def environment(mode):
    return {**os.environ, "CUDA_CACHE_DISABLE": "1", **({mode[1]: "1"} if mode else {})}


def in_parallel(function, items):
    with ThreadPoolExecutor(None if ON_CARD else 1) as pool:
        return list(pool.map(function, items))


class Driver(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write("witness.cu", KERNEL)

    def path(self, *parts):
        return str(self.folder / "-".join(parts).replace(" ", "_").replace(">", "to"))

    def judge(self, path, mode):
        report = inspect(path, "--gpu", "9.0", *(mode[:1] if mode else []))
        (file,) = report["files"]
        self.assertEqual(report["exit"], int(file["gpus"][0]["verdict"] == "fails"))
        return file

    def test_fatbins(self):
        in_parallel(
            lambda images: self.build(NVCC, "-fatbin", *gencode(images), "witness.cu", "-o", self.path(images)),
            {row[0] for row in FATBINS},
        )
        for images, mode, expected in FATBINS:
            with self.subTest(images=images, mode=mode):
                file = self.judge(self.path(images), mode)
                (verdict,) = file["gpus"][0]["containers"]
                picked = None
                if verdict["verdict"] != "fails":
                    image = file["containers"][0]["images"][verdict["image"]]
                    self.assertEqual(verdict["verdict"], "jit" if image["kind"] == "ptx" else "native")
                    picked = ("p" if image["kind"] == "ptx" else "") + image["target"]
                self.assertEqual(picked, expected and expected.split(">")[-1])

        for mode, error in ((None, "error209"), (FORCED, "error209"), (DISABLED, "error223")) if ON_CARD else ():
            rows = [row for row in FATBINS if row[1] == mode]
            command = [sys.executable, __file__, "--print-what-runs", *[self.path(row[0]) for row in rows]]
            ran = subprocess.check_output(command, env=environment(mode), text=True).split()
            self.assertEqual(ran, [row[2].lstrip("p").split(">")[0] if row[2] else error for row in rows])

    def test_device_links(self):
        def link(pair):
            self.build(NVCC, *gencode(pair[1]), self.path(pair[0]) + ".o", "-o", self.path(*pair))

        in_parallel(
            lambda images: self.build(NVCC, "-dc", *gencode(images), "witness.cu", "-o", self.path(images) + ".o"),
            {row[0] for row in LINKS},
        )
        in_parallel(link, {row[:2] for row in LINKS})
        for compiled, linked, mode, expected in LINKS:
            with self.subTest(compiled=compiled, linked=linked, mode=mode):
                program = self.path(compiled, linked)
                self.assertEqual(self.judge(program, mode)["gpus"][0]["verdict"], expected)
                if ON_CARD:
                    self.assertEqual(subprocess.call([program], env=environment(mode)), int(expected == "fails"))

    @unittest.skipUnless(ON_CARD, "needs the card")
    def test_the_table_agrees_with_the_card(self):
        done = run("device")
        self.assertEqual(done.returncode, 0, done.stdout)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--print-what-runs"]:
        print_what_runs(sys.argv[2:])
    elif ON_CARD and not re.search(r"GPU 0: .*capability 9\.0,", run("device").stdout):
        print("skipped: GPU 0 is not of compute capability 9.0")
        sys.exit(77)
    else:
        unittest.main()
