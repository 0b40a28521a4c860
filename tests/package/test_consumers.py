"""Builds and runs a user's project outside the checkout, by each way of getting archpolicy."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE = os.environ.get("CMAKE", "cmake")
NVCC = os.environ.get("CUDACXX", "nvcc")
VERSION = re.search(r"project\(archpolicy VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]


class Consumer(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(ROOT / "tests" / "package" / "consumer", self.folder / "consumer")

    def call(self, *words, fails=False, **environment):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "check": False}
        done = subprocess.run(words, cwd=self.folder, env={**os.environ, **environment}, **options)
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def configure(self, *options, fails=False):
        return self.call(CMAKE, "-S", "consumer", "-B", "build", *options, fails=fails)

    def build_tables(self):
        self.call(CMAKE, "--build", "build")
        self.assertEqual(self.call("build/tables"), "1536\n")

    def build_tables_without_cuda(self):
        self.build_tables()
        self.assertNotIn("CMAKE_CUDA_COMPILER", (self.folder / "build" / "CMakeCache.txt").read_text())

    def run_app(self, path="build/app"):
        """The version of its CCCL."""
        output = self.call(path)
        self.assertRegex(output, r"^CCCL \d+\n(3 rows\nsuccess|no GPU: .*|no kernel image .*sm_75.*)\n$")
        return int(output.split()[1])

    def build_adopted(self):
        self.call(CMAKE, "--build", "build", "--target", "adopted")

    def assert_nothing_of_ours_is_built(self):
        build = self.folder / "build"
        targets = {path.stem for path in build.glob("**/*.dir")}
        self.assertEqual(targets - {"app", "adopted", "adopted_archpolicy_shadow", "archpolicy-populate"}, {"tables"})
        self.assertFalse([path for path in build.glob("**/CTestTestfile.cmake") if "add_test" in path.read_text()])
        self.call(CMAKE, "--install", "build", "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def install_and_move(self):
        self.call(CMAKE, "-S", ROOT, "-B", "ours", "-DARCHPOLICY_BUILD_TESTS=OFF", "-DARCHPOLICY_BUILD_EXAMPLES=OFF")
        self.call(CMAKE, "--install", "ours", "--prefix", self.folder / "first")
        shutil.rmtree(self.folder / "ours")
        return (self.folder / "first").rename(self.folder / "moved here")

    def test_retune(self):
        """The installed command builds from the package alone. Running it takes a GPU, and here it sees none."""
        retune = self.install_and_move() / "share" / "archpolicy" / "retune" / "retune"
        settings = {"CUDAARCHS": "90", "BUILD_DIR": str(self.folder / "tuner"), "CUDA_VISIBLE_DEVICES": "-1"}
        self.assertIn("there is no group or type 'sacn'", self.call(retune, "rows.cuh", "sacn", fails=True, **settings))
        self.assertIn("cannot write", self.call(retune, "no/such/rows.cuh", fails=True, **settings))
        output = self.call(retune, "rows.cuh", "Scan,", "F32", fails=True, **settings)
        self.assertRegex(output, r"Built target retune\n(.*\n)*no GPU")
        self.assertEqual({path.stem for path in (self.folder / "tuner").glob("**/*.dir")}, {"retune", "scan_f32"})
        self.assertNotIn(f"{ROOT}/", "".join(path.read_text() for path in (self.folder / "tuner").glob("**/*.d")))

    def test_installed(self):
        prefix = self.install_and_move()
        for path in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{ROOT}/", path.read_text(), path)

        refusal = self.configure(f"-DCMAKE_PREFIX_PATH={prefix}", "-Dwanted_version=999", fails=True)
        self.assertIn(f"version: {VERSION}", refusal)
        self.assertIn(f"archpolicy {VERSION} in {prefix}", self.configure(f"-Dwanted_version={VERSION}"))
        self.build_tables_without_cuda()
        self.configure("-Dwith_cuda=ON")
        self.build_adopted()

        # A stand-in for a CCCL of the user's choice, which is told from the toolkit's by its version.
        cccl = self.folder / "cccl"
        (cccl / "cuda").mkdir(parents=True)
        (cccl / "cuda" / "version").write_text("#define CCCL_VERSION 42\n")
        (cccl / "cccl-config.cmake").write_text(
            "add_library(chosen INTERFACE)\n"
            "add_library(CCCL::CCCL ALIAS chosen)\n"
            'target_include_directories(chosen INTERFACE "${CMAKE_CURRENT_LIST_DIR}")\n'
        )
        self.assertIn("cubins 80, PTX 80", self.configure("-Dwith_cuda=ON", f"-DCCCL_DIR={cccl}"))
        self.build_tables()
        self.assertEqual(self.run_app(), 42)

        flags = self.call(CMAKE, "-DARCHITECTURES=8.6", "-P", prefix / "share" / "archpolicy" / "gencode.cmake")
        self.assertIn("-gencode=arch=compute_86,code=sm_86\n", flags)

    def test_command(self):
        self.call(CMAKE, "--install", os.environ["BUILD"], "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertIn(VERSION, self.call(prefix / "bin" / "archpolicy", "--version"))

    def test_git(self):
        # A repository of the files as they are now, committed or not.
        self.call("git", "init", "--bare", "--initial-branch=main", "archpolicy.git")
        git = ["git", "-C", ROOT, f"--git-dir={self.folder / 'archpolicy.git'}", "--work-tree=."]
        self.call(*git, "add", "CMakeLists.txt", "cmake", "examples", "include", "kernels", "tests", "tools")
        self.call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "--message=Test")

        self.configure(f"-Darchpolicy_url={(self.folder / 'archpolicy.git').as_uri()}", "-Dwith_cuda=ON")
        self.build_tables()
        self.assertGreaterEqual(self.run_app(), 2_000_000)
        self.build_adopted()
        self.assert_nothing_of_ours_is_built()

    def test_subdirectory(self):
        self.configure(f"-Darchpolicy_checkout={ROOT}")
        self.build_tables_without_cuda()
        self.assert_nothing_of_ours_is_built()

    def test_nvcc(self):
        includes = ["-I", ROOT / "include", "-I", ROOT / "kernels"]
        self.call(NVCC, "-std=c++17", "-arch=sm_80", *includes, "consumer/app.cu", "-o", "app")
        self.run_app("./app")

    def test_vcpkg(self):
        self.assertEqual(json.loads((ROOT / "ports" / "archpolicy" / "vcpkg.json").read_text())["version"], VERSION)
        for name in ("downloads", "installed", "buildtrees", "packages"):
            (self.folder / name).mkdir()
        vcpkg = Path(os.environ["VCPKG_ROOT"])
        log = self.call(
            *(vcpkg / "vcpkg", "install", "archpolicy", "--triplet=x64-linux", f"--overlay-ports={ROOT / 'ports'}"),
            *("--enforce-port-checks", "--no-downloads", "--disable-metrics", "--binarysource=clear"),
            *("--downloads-root=downloads", "--x-install-root=installed", "--x-buildtrees-root=buildtrees"),
            "--x-packages-root=packages",
            VCPKG_FORCE_SYSTEM_BINARIES="1",
        )
        self.assertIn("post-build validation", log)
        self.assertNotIn("warning", log.lower())
        self.assertIn("archpolicy::archpolicy", log)
        package = self.folder / "installed" / "x64-linux" / "share" / "archpolicy"
        self.assertEqual((package / "copyright").read_text().strip(), (ROOT / "LICENSE").read_text().strip())

        log = self.configure(
            f"-DCMAKE_TOOLCHAIN_FILE={vcpkg}/scripts/buildsystems/vcpkg.cmake",
            f"-DVCPKG_INSTALLED_DIR={self.folder / 'installed'}",
            "-DVCPKG_TARGET_TRIPLET=x64-linux",
            "-Dwith_cuda=ON",
        )
        self.assertIn(f"archpolicy {VERSION} in {package}", log)
        self.build_tables()
        self.run_app()
        self.build_adopted()


if __name__ == "__main__":
    unittest.main(defaultTest=f"Consumer.{os.environ['CASE']}" if "CASE" in os.environ else None)
