"""Builds the wheel, installs it in a new virtual environment outside the checkout, and uses it as a packager would."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NVCC = os.environ.get("CUDACXX", "nvcc")
RUNTIMES = re.compile(r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so")


class Wheel(unittest.TestCase):
    folder: Path
    wheel: Path
    package: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="archpolicy ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        cls.call(sys.executable, "-m", "venv", "venv")
        cls.pip("wheel", "--no-deps", "--wheel-dir=dist", str(ROOT))
        (cls.wheel,) = (cls.folder / "dist").iterdir()
        cls.pip("install", "--no-compile", str(cls.wheel))
        (cls.package,) = cls.folder.glob("venv/lib/*/site-packages/archpolicy")

    @classmethod
    def call(cls, *words: str | Path, code: int = 0) -> str:
        done = subprocess.run(words, cwd=cls.folder, capture_output=True, text=True, check=False)
        if done.returncode != code:
            raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    @classmethod
    def pip(cls, *words: str) -> None:
        cls.call("venv/bin/python", "-m", "pip", "--disable-pip-version-check", *words)

    def python(self, code: str) -> list[str]:
        return self.call("venv/bin/python", "-c", f"import archpolicy\n{code}").splitlines()

    def test_a_kernel_compiles_with_its_flags_and_passes_check(self) -> None:
        include, *flags = self.python("print(archpolicy.get_include(), *archpolicy.gencode('8.0 9.0a+PTX'), sep='\\n')")
        self.assertEqual(include, str(self.package / "include"))
        self.assertTrue(Path(include, "archpolicy", "topk.cuh").exists())
        shutil.copytree(ROOT / "python" / "examples" / "torch_extension", self.folder / "extension")
        self.call(NVCC, "-std=c++17", "-I", include, *flags, "-c", "extension/scale.cu")

        lines = self.call("venv/bin/archpolicy", "check", "scale.o", "--gpu", "8.0 9.0a+PTX").splitlines()
        self.assertEqual(lines, ["GPU 8.0: runs 1 binary natively", "GPU 9.0: runs 1 binary natively"])
        answer = self.call("venv/bin/python", "-m", "archpolicy", "check", "scale.o", "--gpu", "B200", code=1)
        self.assertIn("fails on 10.0: no image for this GPU (has cubin 80 90a, ptx 90a)", answer)
        self.assertIn("no device code", self.call("venv/bin/archpolicy", "check", self.wheel, "--gpu", "9.0", code=1))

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

    def test_the_command_needs_only_the_runtimes_from_the_system(self) -> None:
        loaded = re.findall(r"^\t(\S+) => (.*) \(", self.call("ldd", self.package / "bin" / "archpolicy"), re.MULTILINE)
        others = {Path(path).resolve() for name, path in loaded if not RUNTIMES.match(name)}
        self.assertIn(self.package / "lib" / "libelf.so.1", others)
        self.assertEqual(others, set((self.package / "lib").iterdir()))

    def test_each_bundled_library_has_its_licence_and_source(self) -> None:
        (licences,) = self.package.parent.glob("archpolicy-*.dist-info/licenses")
        self.assertIn("Apache License", (licences / "LICENSE").read_text())
        self.assertIn("GNU LESSER GENERAL PUBLIC LICENSE", (licences / "bundled" / "LGPL-3").read_text())
        index = (licences / "bundled" / "README.txt").read_text()
        terms = dict(re.findall(r"^(\S+): (\S+), from \S+=\S+$", index, re.MULTILINE))
        shared = {path.name for path in (self.package / "lib").iterdir()}
        self.assertEqual(set(terms), shared | {"libarchive.a", "json.hpp"})
        for name in terms.values():
            self.assertIn("copyright", (licences / "bundled" / name).read_text().lower())

    def test_the_wheel_serves_every_python_and_has_the_releases_version(self) -> None:
        version = self.call("venv/bin/archpolicy", "--version").split()[1]
        self.assertTrue(self.wheel.name.startswith(f"archpolicy-{version}-py3-none-linux_"), self.wheel.name)
        with zipfile.ZipFile(self.wheel) as wheel:
            tops = {name.split("/")[0] for name in wheel.namelist()}
        self.assertEqual(tops, {"archpolicy", f"archpolicy-{version}.dist-info"})


if __name__ == "__main__":
    unittest.main()
