"""How --gpu and --driver may be written, and that the command reads them as the CMake functions do."""

import re
import unittest

from support import Case, container, gencode_script, image, inspect, run


class GpuLists(Case):
    def setUp(self) -> None:
        self.file = self.write("a.fatbin", container("p50"))

    def gpus(self, text: str) -> list[str]:
        report = inspect(self.file, f"--gpu={text}", command="check")
        return [each["gpu"] for each in report["files"][0]["gpus"]]

    def test_products(self) -> None:
        for text, gpus in {
            "H100": "9.0",
            "t4, a100; L40S h200 B200": "7.5 8.0 8.9 9.0 10.0",
            "NVIDIA H100 80GB HBM3\r\nNVIDIA A100-SXM4-40GB\r\nTesla V100-PCIE-16GB": "9.0 8.0 7.0",
            "NVIDIA GeForce RTX 3080 Ti,rtx4090,RTX-5090,rtx_2080": "8.6 8.9 12.0 7.5",
            "RTX A6000, RTX 6000 Ada Generation, Quadro RTX 6000": "8.6 8.9 7.5",
            "NVIDIA RTX PRO 6000 Blackwell Server Edition": "12.0",
            "A10 A10G A100": "8.6 8.0",
            "Jetson AGX Orin, Thor, GB10": "8.7 11.0 12.1",
        }.items():
            with self.subTest(text):
                self.assertEqual(self.gpus(text), gpus.split())

    def test_the_list_that_built_a_binary_names_the_same_gpus(self) -> None:
        for text in (
            "8.0;8.6+PTX",
            "86-real;90a-virtual;100a",
            "8.6(8.0) 9.0(7.5)+PTX",
            "\ufeff 8.0\u00a08.6 + ptx\r\n",
            "['sm_80', 'compute_90']",
            "Ampere;Ampere+Tegra;Hopper+PTX;Blackwell",
            "compute_80:sm_86,sm_89;compute_90:compute_90",
            "-gencode arch=compute_80,code=sm_86, -gencode=arch=compute_90,code=[sm_90,compute_90]",
            "-gencode code=sm_89,arch=compute_80 -arch=sm_90a",
            "-gencode arch=compute_80,code=sm_86 -arch=compute_90",
            "--gpu-architecture=compute_80 --gpu-code=sm_86",
        ):
            with self.subTest(text):
                flags = gencode_script(f"-DARCHITECTURES={text}", "-DCUDA_VERSION=13.0").stdout
                built = {f"{major}.{minor}" for major, minor in re.findall(r"code=[a-z]+_(\d+)(\d)", flags)}
                self.assertEqual(set(self.gpus(text)), built)
                self.assertEqual(set(self.gpus(flags)), built)

    def test_refusals_name_the_cause(self) -> None:
        for text, reason in {
            "H1000": "'H1000' is not a GPU",
            "RTX 6000": "'RTX 6000' fits the compute capabilities 7.5, 8.9 and 12.0",
            "+PTX": "follows no GPU",
            "NVIDIA": "'NVIDIA' is not a GPU",
            "8,6": "'8' is not a GPU",
            "7.5-9.0": "is a range",
            "all-major": "'all' depends on the toolkit",
            "native": "depends on the toolkit or the machine",
        }.items():
            with self.subTest(text):
                done = run("check", self.file, "--gpu", text)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(reason, done.stderr)

    def test_a_cuda_version_by_mistake(self) -> None:
        for text in ("12.8", "11.8", "13.0", "128"):
            for command, code in (("check", 2), ("inspect", 0)):
                with self.subTest(text, command=command):
                    done = run(command, self.file, "--gpu", f"8.0,{text}")
                    self.assertEqual(done.returncode, code)
                    self.assertIn(f"'{text}' looks like a CUDA version", done.stderr)
        self.assertEqual(self.gpus("11.0 12.0 12.1 sm_130 14.0"), ["11.0", "12.0", "12.1", "13.0", "14.0"])

    def test_cmake_and_the_command_agree_on_each_driver(self) -> None:
        drivers = {"450": "11.0", "550": "12.4", "550.40.07": "12.3", "550.54.14": "12.4", "551.61": "12.4"}
        drivers |= {"600": "13.2", "610.43.02": "13.3", "R615": "13.4", "620.70.03": "13.5"}
        for driver, cuda in drivers.items():
            major, minor = map(int, cuda.split("."))
            for step in (0, 1):
                with self.subTest(driver, step=step):
                    toolkit = f"-DCUDA_VERSION={major}.{minor + step}"
                    report = gencode_script("-DARCHITECTURES=80", toolkit, f"-DMIN_DRIVER={driver}").stderr
                    self.assertEqual("notice" in report, step == 1, report)
                    path = self.write("b.fatbin", container(image("p80", version=(major - 4, minor + step))))
                    self.assertEqual(run("check", path, "--gpu=8.0", "--driver", driver).returncode, step)


if __name__ == "__main__":
    unittest.main()
