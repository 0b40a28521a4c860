"""What the command says of given images."""

import json
import unittest

from support import ZSTD, Case, container, cubin, image, inspect, ptx, run, zstd


class Verdicts(Case):
    def fatbin(self, *containers):
        return self.write("a.fatbin", b"".join(containers))

    def says(self, containers, words, code, *texts):
        with self.subTest(words):
            done = run("inspect", self.fatbin(*containers), *words.split())
            self.assertEqual(done.returncode, code, done.stdout + done.stderr)
            for text in texts:
                self.assertIn(text, done.stdout)

    def test_suffixes_are_kept_apart(self):
        (file,) = inspect(self.fatbin(container("100", "100f", "100a"), container("100a", "p100")))["files"]
        totals = [(each["kind"], each["target"], each["count"], each["bytes"]) for each in file["images"]]
        size = len(image("100"))
        expected = [("cubin", "100", 1, size), ("cubin", "100f", 1, size), ("cubin", "100a", 2, 2 * size)]
        self.assertEqual(totals, [*expected, ("ptx", "100", 1, len(image("p100")))])

    def test_a_survey_covers_the_known_gpus_and_exits_0(self):
        report = inspect(self.fatbin(container("89", "p89", "90a", "p90a", "100f")))
        verdicts = {gpu["gpu"]: gpu["verdict"] for gpu in report["files"][0]["gpus"]}
        expected = {"8.6": "fails", "8.9": "native", "9.0": "native", "10.3": "native", "12.0": "jit"}
        self.assertEqual({gpu: verdicts[gpu] for gpu in expected}, expected)
        self.assertEqual(report["exit"], 0)
        self.says([container("89", "p89", "90a", "p90a")], "", 0, "GPU 10.0 10.1 ", "JIT, ptx 89", "      kernel\n")

    def test_exit_codes(self):
        one = [container("80", "p80")]
        self.says(one, "--gpu 8.6", 0, "GPU 8.6: native, cubin 80")
        self.says(one, "--gpu 8.6 --gpu 9.0", 0, "GPU 9.0: JIT, ptx 80")
        self.says(one, "--gpu 8.6 --gpu 7.5", 1, "no image for this GPU")
        self.says(one, "--gpu 9.0 --no-jit", 1, "needs JIT of ptx 80")
        self.says(one, "--gpu=SM_86,8.9;80 --no-jit", 0, "GPU 8.6 8.9 8.0: native")
        self.says(one, "--gpu 13.0", 0, "13.0 (not in the table): JIT")
        self.says([container("80")], "--gpu 8.7", 1)
        self.says([container(image("l80", b"opaque"))], "--gpu 8.0", 1, "(lto 80): no image")

    def test_each_container_is_judged_alone(self):
        two = [container(image("80", cubin(b"older"))), container(image("p90", ptx("newer")))]
        self.says(two, "--gpu 8.0", 1, "fails for 1 of 2 containers", "newer")
        self.says(two, "--gpu 9.0", 1, "older")
        self.says(two, "--gpu 8.0 --gpu 9.0 --allow-partial", 0, "(allowed)")
        self.says(two, "--gpu 7.5 --allow-partial", 1)
        self.says(two, "--gpu 9.0 --allow-partial --no-jit", 1)
        containers = inspect(self.fatbin(*two), "--gpu", "8.0")["files"][0]["containers"]
        self.assertEqual([each.get("kernels") for each in containers], [None, ["newer"]])

    def test_drivers(self):
        mixed = [container("80", image("p80", version=(8, 7)))]
        self.says(mixed, "--gpu 8.0 --driver 12.0", 0, "cubins: 12.0 (525)", "PTX: 12.8 (570)")
        self.says(mixed, "--gpu 8.0 --driver 11.8", 1, "cubin 80 needs driver 12.0")
        self.says(mixed, "--gpu 9.0 --driver 565.57.01", 1, "ptx 80 needs driver 12.8")
        self.says(mixed, "--gpu 9.0 --driver r570", 0)
        self.says([container("p80")], "--gpu 12.0 --driver 12.4", 1, "this GPU needs driver 12.8")
        self.says([container("70")], "--gpu 7.0 --driver 590", 1, "the last driver for this GPU is 13.0")
        self.says([container(image("p80", version=(9, 4)))], "", 0, "PTX: 13.4")

        packed = [container(image("80", zstd(cubin()), codec=ZSTD, unpacked=len(cubin())))]
        self.says(packed, "--gpu 8.0 --driver 535", 1, "(zstd) needs driver 12.4 (550)")
        self.says(packed, "--gpu 8.0 --driver 550.54.14", 0)

        two_toolkits = [container(image("80", cubin(toolkit=130))), container("80")]
        self.says(two_toolkits, "--gpu 8.0 --driver 12.9", 1, "fails for 1 of 2", "cubins: 13.0")

    def test_ptx_that_no_gpu_would_use(self):
        path = self.fatbin(container("75", "p75", "80", "p80", "90a", "p90a", "p90", "120", "p120"))
        images = inspect(path)["files"][0]["containers"][0]["images"]
        self.assertEqual([each["target"] for each in images if each.get("used") is False], ["75", "90a"])
        self.assertIn("PTX that no GPU would use: 75 (1 image", run("inspect", path).stdout)

    def test_names_are_escaped(self):
        kernel = b'a"\\\x1b[2J\n\xff\xc2\x9b\xe2\x80\xae\xc3\xa9'
        path = self.write("x\x1b]0;\n,.fatbin", container(image("80", cubin(kernel))))
        text = run("inspect", path, "--gpu", "9.0", encoding="utf-8").stdout
        self.assertIn('a"\\\\\\x1b[2J\\x0a\\xff\\xc2\\x9b\\xe2\\x80\\xaeé\n', text)
        self.assertIn("x\\x1b]0;\\x0a,.fatbin", text)
        self.assertNotIn("\x1b", text + run("inspect", f"{path}.absent").stderr)

        raw = run("inspect", path, "--gpu", "9.0", "--json").stdout
        self.assertTrue(raw.isascii())
        (file,) = json.loads(raw)["files"]
        self.assertEqual(file["path"], str(path))
        self.assertEqual(file["containers"][0]["kernels"], [kernel.decode(errors="replace")])


if __name__ == "__main__":
    unittest.main()
