"""Builds the wheel from a git URL with only a compiler, installs it in a new virtual environment, and uses it."""

from __future__ import annotations

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNEL = ROOT / "tests" / "architectures" / "project" / "kernel.cu"
NVCC = os.environ.get("CUDACXX", "nvcc")
RUNTIMES = re.compile(r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so")


def bare_machine(folder: Path) -> dict[str, str]:
    """An environment with no program but git and the compiler, and no header but those of C, C++ and Linux."""
    (folder / "bin").mkdir(parents=True)
    for name in ("git", "c++", "as", "ld", "ar", "ranlib", "strip", "uname"):
        (folder / "bin" / name).symlink_to(shutil.which(name) or name)
    packages = ["libc6-dev", "linux-libc-dev", f"libstdc++-{subprocess.getoutput('c++ -dumpversion')}-dev"]
    for line in subprocess.check_output(["dpkg-query", "--listfiles", *packages], text=True).splitlines():
        if line.startswith("/usr/include/") and Path(line).is_file():
            link = folder / line[1:]
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(line)
    return {
        **os.environ,
        "PATH": str(folder / "bin"),
        "CXX": "c++",
        "CXXFLAGS": f"-isysroot '{folder}'",
        "CMAKE_ARGS": "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
    }


class Wheel(unittest.TestCase):
    bare: dict[str, str]
    folder: Path
    wheel: Path
    package: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="archpolicy ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        cls.call(sys.executable, "-m", "venv", "venv")
        cls.bare = bare_machine(cls.folder / "bare")
        # A repository of the files as they are, committed or not.
        cls.call("git", "init", "repository")
        git = ["git", "--git-dir=repository/.git", f"--work-tree={ROOT}", "-c", "user.name=a", "-c", "user.email=a@a"]
        cls.call(*git, "add", "--all")
        cls.call(*git, "commit", "--message=all")
        url = "git+" + (cls.folder / "repository").as_uri()
        cls.pip("wheel", "--no-deps", "--wheel-dir=dist", url, env=cls.bare)
        (cls.wheel,) = (cls.folder / "dist").iterdir()
        cls.pip("install", "--no-compile", str(cls.wheel), env=cls.bare)
        (cls.package,) = cls.folder.glob("venv/lib/*/site-packages/archpolicy")

    @classmethod
    def call(cls, *words: str | Path, code: int = 0, env: dict[str, str] | None = None) -> str:
        done = subprocess.run(words, cwd=cls.folder, env=env, capture_output=True, text=True, check=False)
        if done.returncode != code:
            raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    @classmethod
    def pip(cls, *words: str, env: dict[str, str] | None = None) -> None:
        cls.call("venv/bin/python", "-m", "pip", "--disable-pip-version-check", *words, env=env)

    def python(self, code: str) -> list[str]:
        return self.call("venv/bin/python", "-c", f"import archpolicy\n{code}").splitlines()

    def test_the_bare_machine_has_none_of_the_systems_libraries(self) -> None:
        for header, code in (("string", 0), ("archive.h", 1), ("zstd.h", 1), ("lz4.h", 1), ("nlohmann/json.hpp", 1)):
            flags = shlex.split(self.bare["CXXFLAGS"])
            self.call("c++", *flags, "-E", "-xc++", "-include", header, os.devnull, code=code, env=self.bare)

    def test_a_kernel_compiles_with_its_flags_and_passes_check(self) -> None:
        include, *flags = self.python("print(archpolicy.get_include(), *archpolicy.gencode('8.0+PTX 9.0a'), sep='\\n')")
        self.assertEqual(include, str(self.package / "include"))
        self.assertTrue(Path(include, "archpolicy", "topk.cuh").exists())
        shutil.copytree(ROOT / "python" / "examples" / "torch_extension", self.folder / "extension")
        self.call(NVCC, "-std=c++17", "-I", include, *flags, "-c", "extension/scale.cu")

        lines = self.call("venv/bin/archpolicy", "check", "scale.o", "--gpu", "8.0+PTX 9.0a").splitlines()
        self.assertEqual(lines, ["GPU 8.0: runs 1 binary natively", "GPU 9.0: runs 1 binary natively"])
        self.assertIn("with JIT", self.call("venv/bin/archpolicy", "check", "scale.o", "--gpu", "B200"))
        answer = self.call("venv/bin/python", "-m", "archpolicy", "check", "scale.o", "--gpu", "T4", code=1)
        self.assertIn("fails on 7.5: no image for this GPU (has cubin 80 90a, ptx 80)", answer)
        self.assertIn("no device code", self.call("venv/bin/archpolicy", "check", self.wheel, "--gpu", "9.0", code=1))

    def test_adopt_flags_come_before_a_cccl_that_is_named_first(self) -> None:
        cccl = Path(
            self.call(NVCC, "-M", "-x", "cu", "-include", "cub/version.cuh", os.devnull)
            .split("/cub/version.cuh")[0]
            .split()[-1]
        )
        source = ROOT / "tests" / "package" / "consumer" / "adopted.cu"
        flags = self.python(f"print(*archpolicy.adopt_flags({str(cccl)!r}, build_dir='it\\'s a, $folder'), sep='\\n')")
        self.call(NVCC, "-std=c++17", f"-I{cccl}", *flags, "-ptx", source)

    def test_retune_starts_and_names_its_groups(self) -> None:
        done = subprocess.run(
            [self.folder / "venv/bin/archpolicy-retune", self.folder / "rows.cuh", "no_group"],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"(?s)no group or type 'no_group'.*groups: .* routes")
        self.assertTrue((self.package / "share/archpolicy/retune/sweep/measure.cu").exists())

    def test_gencode(self) -> None:
        options = "ptx='newest', compress='size', min_driver=580, cuda_version='13.0', drop_unsupported=True"
        flags = self.python(f"print(*archpolicy.gencode(['7.0', '8.0', '9.0'], feature=['cp_async_bulk'], {options}))")
        expected = "-gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90,code=compute_90 --compress-mode=size"
        self.assertEqual(flags, [expected])
        for text, reason in (("8.0; $(x) ${y} é", "'$(x)' is not an architecture"), ("", "is empty")):
            (message,) = self.python(f"try: archpolicy.gencode({text!r})\nexcept ValueError as error: print(error)")
            self.assertIn(reason, message)
            self.assertIn(text, message)

    def test_scikit_build_core_finds_the_cmake_package(self) -> None:
        shutil.copytree(Path(__file__).with_name("consumer"), self.folder / "consumer")
        settings = self.folder / "consumer" / "pyproject.toml"
        settings.write_text(settings.read_text().replace("WHEEL_URL", self.wheel.as_uri()))
        self.pip("wheel", "--wheel-dir=built", "./consumer")
        self.call("venv/bin/archpolicy", "check", "built", "--gpu", "H100")
        self.assertIn(
            "threads_of_hopper(int*)", self.call("venv/bin/archpolicy", "check", "built", "--gpu=A100", code=1)
        )

    def test_the_command_reads_packages_and_compression_as_cmakes_build_does(self) -> None:
        env = {**os.environ, "ARCHPOLICY": str(self.folder / "venv" / "bin" / "archpolicy")}
        large = [f"Limits.test_{name}" for name in ("large_data", "a_large_image_is_refused_by_its_declared_size")]
        for name, tests in {"packages": [], "bad_input": [], "limits": large}.items():
            with self.subTest(name):
                self.call(sys.executable, "-B", ROOT / "tests" / "inspect" / f"test_{name}.py", *tests, env=env)
        self.call(NVCC, "-fatbin", "-Xfatbin=-compress-all", "--compress-mode=speed", KERNEL, "-o", "lz4.fatbin")
        self.assertIn(" lz4", self.call("venv/bin/archpolicy", "inspect", "--verify", "lz4.fatbin"))

    def test_the_command_needs_only_the_runtimes_from_the_system(self) -> None:
        (library,) = self.package.rglob("*.so*")
        loaded = re.findall(r"^\t(\S+) => ", self.call("ldd", library), re.MULTILINE)
        self.assertIn("libc.so.6", loaded)
        self.assertEqual([name for name in loaded if not RUNTIMES.match(name)], [])

    def test_the_wheel_has_the_licence_of_all_its_code(self) -> None:
        (licences,) = self.package.parent.glob("archpolicy-*.dist-info/licenses")
        self.assertIn("Apache License", (licences / "LICENSE").read_text())
        self.assertIn("MIT License", (licences / "nlohmann-json" / "LICENSE").read_text())

    def test_the_wheel_serves_every_python_on_manylinux_and_has_the_releases_version(self) -> None:
        version = self.call("venv/bin/archpolicy", "--version").split()[1]
        self.assertIn(f"project(archpolicy VERSION {version} ", (ROOT / "CMakeLists.txt").read_text())
        self.assertEqual(self.python("print(archpolicy.__version__)"), [version])
        self.assertRegex(self.wheel.name, rf"^archpolicy-{version}-py3-none-manylinux_2_\d+_{platform.machine()}\.")
        with zipfile.ZipFile(self.wheel) as wheel:
            tops = {name.split("/")[0] for name in wheel.namelist()}
        self.assertEqual(tops, {"archpolicy", f"archpolicy-{version}.dist-info"})


if __name__ == "__main__":
    unittest.main()
