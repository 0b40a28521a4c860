"""What nvcc and ptxas make of kernels under a policy."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
NVCC = os.environ.get("CUDACXX", "nvcc")
KNOWN = subprocess.run([NVCC, "--list-gpu-code"], capture_output=True, text=True, check=True).stdout.split()
TARGETS = [code for code in ("80", "90a", "120") if "sm_" + code.rstrip("a") in KNOWN]

ROUTES = """
#include "own_kernels/kernels.cuh"
template <class Op, class T> bool use() {
  bare<Op, T><<<1, 1>>>(nullptr, nullptr, nullptr, 0);
  return archpolicy::prepare<by_rows, own<Op, T>>() && archpolicy::prepare<family<Op, T>>();
}
template <class Op> bool use_both() { return use<Op, __half>() && use<Op, __nv_bfloat16>(); }
bool use_all() { return use_both<silu>() && use_both<rms_norm>(); }
"""
FAMILY = """
#include <archpolicy/primitives.cuh>
using namespace archpolicy;
struct family {
  struct policy { int threads; int min_blocks; bool dependent_launch; };
  __host__ __device__ static constexpr policy select(target t) {
    return {512, blocks_per_sm(t.limits(), 512), OVERLAPS};
  }
  static constexpr bool restrict_pointers = true;
  static constexpr int shared_alignment = 1024;
  template <class Arch> __device__ static void run(Arch arch, float* y, const float* x) { BODY }
};
bool use() { return bool(prepare<family>()); }
"""
HALF_PORTED = """
#include <archpolicy/dispatch.cuh>
using namespace archpolicy;
#ifdef __CUDA_ARCH__
constexpr int pass = 1;
#else
constexpr int pass = 0;
#endif
struct inner { short depth[2]; };
struct base { int threads; };
struct derived : base { int items; };
enum class order { rows, columns };
template <int Differs> struct family {
  static constexpr int at(int field) { return Differs == field ? pass : 0; }
  static constexpr struct policy { int threads; long long wide; bool on; order way; float scale; inner in; } chosen = {
      32 + at(1), at(2) * (1LL << 40), at(3) != 0, order(at(4)), 0.3f + at(5) * 1e-6f, {{1, at(6)}}};
  static constexpr bool is_supported = !at(7);
  __host__ __device__ static constexpr bool supports(target) { return is_supported; }
  __host__ __device__ static constexpr policy select(target) { return chosen; }
  template <class Arch> __device__ static void run(Arch) {}
};
template <> struct family<8> {
  using policy = derived;
  __host__ __device__ static constexpr policy select(target) { return {{32}, pass}; }
  template <class Arch> __device__ static void run(Arch) {}
};
static __global__ void own() {}
template <int... I> bool use() { return ((prepare<family<I>>() && prepare<family<I>, own>()) && ...); }
bool use_all() { return use<0, 1, 2, 3, 4, 5, 6, 7, 8>(); }
"""
HOST_READ = """
#include <archpolicy/dispatch.cuh>
using namespace archpolicy;
template <feature Asked> struct family {
  struct policy { int threads; int items; };
  __host__ __device__ static constexpr policy select(target t) { return {32, t.has(Asked) ? 4 : 8}; }
};
using varying = family<feature::cp_async>;
__device__ varying::policy stored = current_policy<varying>;
__device__ int helper() { return current_policy<varying>.items; }
__global__ void __launch_bounds__(current_policy<varying>.threads) own(int* out) {
  *out = current_policy<varying>.items + helper();
}
bool use() { return bool(prepare<varying, own>()); }
int on_host() { return current_policy<family<feature::ASKED>>.items; }
"""
WITHOUT_BOUNDS = """
#include "own_kernels/kernels.cuh"
#define PARAMETERS __half* __restrict__ y, const __half* __restrict__ x, const __half* __restrict__ w, int length
extern "C" __global__ void original(PARAMETERS) { rms_norm::row<bare_threads>(y, x, w, length); }
extern "C" __global__ void ported(PARAMETERS) {
  rms_norm::row<archpolicy::current_policy<by_rows>.threads>(y, x, w, length);
}
bool use() { return bool(archpolicy::prepare<by_rows, ported>()); }
"""


class Compiling(unittest.TestCase):
    def compile(self, source, *flags, fails=False):
        """Returns the output file and what nvcc said."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name) / "source.cu"
        path.write_text(source)
        includes = [f"-I{ROOT / each}" for each in ("include", "kernels", "benchmarks")]
        done = subprocess.run(
            [NVCC, "-std=c++17", *includes, *flags, path, "-o", path.with_suffix(".out")],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode != 0, fails, done.stderr)
        return path.with_suffix(".out"), done.stdout + done.stderr

    def assert_routes_agree(self, listing, start, access, read_only):
        kernels = {}
        for body in re.split(start, listing)[1:]:
            name = body.split()[0]
            if operation := re.search("silu|rms_norm", name):
                kernels.setdefault((operation[0], "bfloat" in name), []).append(re.findall(access, body))
        self.assertEqual(len(kernels), 4)
        for key, routes in kernels.items():
            self.assertEqual(routes, [routes[0]] * 3, key)
            self.assertIn(read_only, " ".join(routes[0]))


class Ptx(Compiling):
    def test_both_routes_have_the_bare_kernels_loads_and_stores(self):
        for code in TARGETS:
            with self.subTest(code):
                ptx, _ = self.compile(ROUTES, f"-arch=compute_{code}", "-ptx")
                self.assert_routes_agree(ptx.read_text(), r"\.entry ", r"\b(?:ld|st)\.global\S*", ".nc")

    def test_a_kernel_without_bounds_is_the_original(self):
        ptx, _ = self.compile(WITHOUT_BOUNDS, "-arch=compute_90", "-ptx")
        kernels = [
            re.search(rf"\.entry {name}\(.*?\n}}", ptx.read_text(), re.DOTALL) for name in ("original", "ported")
        ]
        original, ported = (re.sub(r"original|ported|BB\d+", "", each[0]) for each in kernels)
        self.assertEqual(original, ported)
        self.assertNotIn(".maxntid", ported)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on PATH")
class Sass(Compiling):
    def test_both_routes_have_the_bare_kernels_loads_and_stores(self):
        for code in TARGETS:
            with self.subTest(code):
                cubin, _ = self.compile(ROUTES, f"-arch=sm_{code}", "-cubin")
                sass = subprocess.run(["nvdisasm", "-c", cubin], capture_output=True, text=True, check=True).stdout
                self.assert_routes_agree(sass, r"\n\.text\.", r"\b(?:LDG|STG)\S*", "CONSTANT")


class Toolchain(Compiling):
    def family(self, body, *flags, overlaps="false", beside=""):
        return self.compile(FAMILY.replace("BODY", body).replace("OVERLAPS", overlaps) + beside, *flags)

    def test_the_host_names_another_kernel_if_any_field_differs(self):
        code, _ = self.compile(HALF_PORTED, "-arch=compute_90", "-c")
        for kernel in (b"5entry", b"7witness"):
            names = set(re.findall(kernel + rb"I6familyILi(\d)EELj(\d+)E", code.read_bytes()))
            self.assertEqual(b"".join(sorted(field for field, _ in names)), b"01122334455667788")

    def test_the_host_cannot_read_a_policy_that_differs_among_the_targets(self):
        flags = ["-c", "-gencode=arch=compute_75,code=compute_75", "-gencode=arch=compute_90a,code=compute_90a"]
        self.compile(HOST_READ.replace("ASKED", "dp4a"), *flags)
        _, said = self.compile(HOST_READ.replace("ASKED", "cp_async"), *flags, fails=True)
        self.assertEqual(said.count("error"), 1, said)
        self.assertIn("host code reads current_policy", said)

    def test_a_dependent_launch_has_no_load_that_is_not_coherent(self):
        for code, is_restricted in (("80", True), ("90", False)):
            ptx, _ = self.family("y[threadIdx.x] = x[threadIdx.x];", f"-arch=compute_{code}", "-ptx", overlaps="true")
            self.assertEqual("ld.global.nc" in ptx.read_text(), is_restricted)

    def test_code_for_a_larger_sm_keeps_its_registers_on_a_smaller(self):
        hungry = """
        float a[40];
        for (int i = 0; i < 40; ++i) a[i] = x[i * 999 + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < 40; ++i) y[i] = a[i] * y[i + 50];
        """
        for virtual, real in (("80", "80"), ("80", "86"), ("90", "120")):
            if "sm_" + real in KNOWN:
                _, said = self.family(hungry, f"-gencode=arch=compute_{virtual},code=sm_{real}", "-cubin", "-Xptxas=-v")
                self.assertNotIn("warning", said)
                self.assertEqual(max(map(int, re.findall(r"Used (\d+) registers", said))), 32)

    def test_aligned_shared_memory_pads_no_other_kernel(self):
        other = (
            "__global__ void other(char* out) { __shared__ volatile char odd[5]; odd[threadIdx.x] = 1; *out = odd[0]; }"
        )
        _, said = self.family(
            "*y = *dynamic_shared_of<family, float>();", "-arch=sm_80", "-cubin", "-Xptxas=-v", beside=other
        )
        self.assertEqual(re.findall(r"(\d+) bytes smem", said), ["16"])

    def test_a_block_load_calls_no_driver_function(self):
        body = """
        __shared__ typename block_load<Arch, 512>::storage storage;
        block_load<Arch, 512> load(storage);
        auto* tile = load.start(dynamic_shared_of<family>(), x, 99);
        load.wait();
        *y = *tile;
        """
        cubin, _ = self.family(body, f"-arch=sm_{TARGETS[-1]}", "-cubin")
        self.assertNotIn(b"__cuda_syscall", cubin.read_bytes())

    def test_a_users_convert_is_not_found(self):
        source = """
        #include <archpolicy/reduce.cuh>
        #include <archpolicy/scan.cuh>
        namespace user {
        template <class To, class From> __host__ __device__ To convert(const From&);
        struct number { int value; };
        __host__ __device__ number operator+(number a, number b) { return {a.value + b.value}; }
        }
        bool use(user::number* x) {
          return archpolicy::inclusive_sum(x, x, 9).ok() && archpolicy::sum(x, x + 9, 9).ok();
        }
        """
        self.compile(source, "-arch=compute_90", "-ptx")


if __name__ == "__main__":
    unittest.main()
