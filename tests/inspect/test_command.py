"""Usage, `table`, and `device` against a stand-in for the driver."""

import os
import unittest

from support import CXX, Case, container, run

DRIVER = """
#include <cstdlib>
#include <cstring>
static int setting(const char* name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }
extern "C" {
int cuInit(unsigned) { return setting("INIT", 0); }
int cuGetErrorString(int, const char** text) { return *text = "no device", 0; }
int cuDriverGetVersion(int* version) { return *version = 12080, 0; }
int cuDeviceGetCount(int* count) { return *count = 2, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name, int, int) { return strcpy(name, "Mock"), 0; }
int cuDeviceGetAttribute(int* value, int which, int) {
  const int values[][2] = {{75, setting("MAJOR", 8)}, {76, 6}, {39, 1536}, {106, setting("BLOCKS", 16)}, {81, 102400},
                           {97, 101376}, {111, 1024}, {82, 65536}, {12, 65536}, {16, 84}, {38, 6 << 20}};
  for (const auto& each : values) if (each[0] == which) return *value = each[1], 0;
  return 1;
}
}
"""


class Command(Case):
    def test_bad_usage(self):
        good = self.write("a.fatbin", container("80"))
        for words, reason in (
            ([], "usage:"),
            (["dump"], "'dump' is not a command"),
            (["table", "8.6"], "no arguments"),
            (["inspect"], "needs a file"),
            (["inspect", good, "--gpus", "8.6"], "gpus"),
            (["inspect", good, "--gpu"], "gpu"),
            (["inspect", good, "--gpu", ""], "'' is not a GPU"),
            (["inspect", good, "--gpu", "8.6,8"], "'8' is not a GPU"),
            (["inspect", good, "--driver", "12.x"], "'12.x' is not a driver"),
            (["inspect", good, "--driver", "12080"], "'12080' is not a driver"),
            (["inspect", good, "--driver", "999"], "give the CUDA version"),
            (["inspect", good, "--no-jit", "--force-jit"], "nothing to run"),
        ):
            with self.subTest(words):
                done = run(*words)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(reason, done.stderr)
        self.assertIn("--allow-partial", run("inspect", "--help").stdout)

    def test_table(self):
        rows = [line.split() for line in run("table").stdout.splitlines()]
        self.assertIn(["12.0", "1536", "24", "102400", "101376", "1024", "65536", "65536", "255"], rows)
        self.assertIn(["wgmma", "90a"], rows)

    def test_it_loads_no_cuda_library_to_start(self):
        loaded = run(env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
        self.assertIn("libarchive", loaded)
        self.assertNotRegex(loaded, r"libcuda|libnv")

    def test_device(self):
        def device(**settings):
            return run("device", env={**os.environ, "LD_LIBRARY_PATH": str(self.folder), **settings})

        self.write("libcuda.so.1", "")
        self.assertRegex(device().stderr, "no CUDA driver")
        self.build(CXX, "-shared", "-fPIC", self.write("driver.cpp", DRIVER), "-o", "libcuda.so.1")
        for settings, code, text in (
            ({}, 0, "GPU 1: Mock, compute capability 8.6, 84 SMs, 6144 KiB"),
            ({"BLOCKS": "32"}, 1, "32      16  differs"),
            ({"MAJOR": "14"}, 1, "the table lacks this SM"),
            ({"INIT": "100"}, 2, "no usable GPU: cuInit gave error 100, no device"),
        ):
            done = device(**settings)
            self.assertEqual(done.returncode, code)
            self.assertIn(text, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
