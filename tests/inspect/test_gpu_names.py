"""A GPU is known by the model within its name."""

import unittest

from support import Case, container, inspect, run

NAMES = {
    "5.0": "GeForce GTX 750 Ti|NVIDIA GeForce 940MX|Quadro K2200|Quadro M2000M|Tesla M10|GRID M10-1Q",
    "5.2": "NVIDIA GeForce GTX 970|GeForce GTX TITAN X|Quadro M2000|Tesla M40 24GB|GRID M60-8Q|GeForce GTX 965M",
    "5.3": "NVIDIA Jetson Nano|NVIDIA Tegra X1 (nvgpu)",
    "6.0": "Tesla P100-PCIE-16GB|Quadro GP100|GRID P100X-4Q",
    "6.1": "NVIDIA TITAN X (Pascal)|TITAN Xp COLLECTORS EDITION|Quadro P1000|GRID P40-2Q|GeForce GTX 1060 6GB|P106-100",
    "6.2": "Jetson TX2",
    "7.0": "Tesla V100S-PCIE-32GB|NVIDIA TITAN V|Quadro GV100|GRID V100DX-16Q|Tesla PG503-216",
    "7.2": "Jetson Xavier NX|Xavier (nvgpu)",
    "7.5": "NVIDIA TITAN RTX|Tesla T4|GRID T4-16Q|Quadro RTX 4000 with Max-Q Design|NVIDIA T400 4GB|GRID RTX6000P-24Q|"
    "NVIDIA GeForce GTX 1660 SUPER|NVIDIA GeForce MX550|NVIDIA CMP 50HX|nvidia-tesla-t4",
    "8.0": "GRID A100D-4C|NVIDIA A100-SXM4-80GB MIG 1g.10gb|NVIDIA A100 80GB PCIe MIG 1c.3g.40gb|GRID A100DX-7-80C|"
    "NVIDIA A800 40GB Active|NVIDIA A100-PG509-200|NVIDIA A30-1-6CME|NVIDIA A100-SXM4-40GB MIG 1g.5gb+me",
    "8.6": "NVIDIA A10-24Q|NVIDIA RTX A1000 6GB Laptop GPU|NVIDIA RTX A400|NVIDIA RTXA6000-48Q|NVIDIA GeForce MX570 A|"
    "NVIDIA GeForce RTX 2050|NVIDIA GeForce RTX 3050Ti Laptop GPU|NVIDIA A16-2B",
    "8.7": "Jetson Orin Nano|Orin (nvgpu)|NVIDIA Jetson Orin Nano Developer Kit|Jetson AGX Orin 64GB",
    "8.9": "NVIDIA GeForce RTX 4090 D|NVIDIA GeForce RTX 3050 A Laptop GPU|NVIDIA RTX 4000 SFF Ada Generation|"
    "NVIDIA RTX6000-Ada-48Q|NVIDIA L40S-48|NVIDIA L2|NVIDIA GeForce RTX 4070 Ti SUPER|NVIDIA RTX 5880 Ada Generation",
    "9.0": "NVIDIA GH200 144G HBM3e|NVIDIA H20-3e|NVIDIA H100XM-1-10C|NVIDIA H200 NVL|NVIDIA_H100_80GB_HBM3|H100-80|"
    "H100 80 GB|NVIDIA H100 Next Edition",
    "10.0": "NVIDIA B200|NVIDIA GB200|NVIDIA B200X-1-23CME",
    "10.3": "NVIDIA B300 SXM6 AC|NVIDIA GB300",
    "11.0": "NVIDIA Thor|Jetson AGX Thor|Jetson T5000",
    "12.0": "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition|NVIDIA RTX PRO 5000 72GB Blackwell|"
    "NVIDIA RTX Pro 6000 Blackwell DC-4-96Q|NVIDIA RTX 6000D|NVIDIA GeForce RTX 5090 D v2",
    "12.1": "NVIDIA GB10|DGX Spark",
}


class GpuNames(Case):
    def setUp(self):
        self.file = self.write("a.fatbin", container("p50"))

    def gpus(self, text):
        return [each["gpu"] for each in inspect(self.file, f"--gpu={text}", command="check")["files"][0]["gpus"]]

    def refusal(self, text):
        done = run("check", self.file, "--gpu", text)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        return done.stderr

    def test_each_kind_of_name(self):
        for gpu, names in NAMES.items():
            for name in names.split("|"):
                with self.subTest(name):
                    self.assertEqual(self.gpus(name), [gpu])

    def test_names_in_a_list(self):
        names = [each.split("|")[0] for each in NAMES.values()]
        for separator in (",", "; ", "\r\n", " ", "', '"):
            with self.subTest(separator):
                self.assertEqual(self.gpus(separator.join(names)), list(NAMES))
                self.assertEqual(self.gpus(separator.join(names).upper()), list(NAMES))
        self.assertEqual(self.gpus("NVIDIA H100 NVL 8.6 Ada T4 120"), ["9.0", "8.6", "8.9", "7.5", "12.0"])
        self.assertEqual(self.gpus("NVIDIA Ampere"), ["8.0", "8.6"])

    def test_a_name_that_fits_two_is_refused_with_both(self):
        for name, both in {
            "NVIDIA TITAN X": "5.2 and 6.1",
            "GeForce GTX 860M": "3.0 and 5.0",
            "NVIDIA RTX 2000 Laptop GPU": "8.9 and 12.0",
            "T4-H100": "7.5 and 9.0",
        }.items():
            with self.subTest(name):
                self.assertIn(f"'{name}' fits the compute capabilities {both}", self.refusal(f"8.0,{name}"))

    def test_an_unknown_name_is_quoted_whole_and_never_passed_over(self):
        for name in (
            "NVIDIA GeForce GTX 780 Ti",
            "NVIDIA GeForce 210",
            "GeForce GTX TITAN Black",
            "Tesla K80",
            "Quadro K4200",
            "NVIDIA Graphics Device",
            "NVIDIA GeForce RTX 9090 Laptop GPU",
            "NVIDIA X900 80GB (Prototype)",
            "NVIDIA H100 A1OO",
            "NVIDIA GP100 SKU 200",
            "H100 Blakwell",
            "Jetson",
        ):
            for text in (name, f"8.0, {name}\nH100", f"8.0 {name} NVIDIA H100"):
                with self.subTest(text):
                    self.assertIn(f"'{name}' is not a GPU", self.refusal(text))


if __name__ == "__main__":
    unittest.main()
