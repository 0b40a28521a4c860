"""What cmake/gencode.cmake makes of a list. Images are written 86 for a cubin, p86 for PTX and 80>90 for a cross."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "cmake" / "gencode.cmake"
CMAKE = os.environ.get("CMAKE", "cmake")
NVCC = os.environ.get("CUDACXX", "nvcc")


class Result:
    def __init__(self, architectures, env=None, **options):
        options = {"ARCHITECTURES": architectures, "CUDA_VERSION": "13.0", **options}
        words = [f"-D{name}={value}" for name, value in options.items()]
        done = subprocess.run([CMAKE, *words, "-P", SCRIPT], capture_output=True, text=True, env=env, check=False)
        self.failed = done.returncode != 0
        self.stdout = done.stdout
        self.stderr = done.stderr
        self.report = " ".join(done.stderr.split())
        images = []
        self.other_flags = []
        for flag in done.stdout.split():
            match = re.fullmatch(r"-gencode=arch=compute_(\w+),code=(sm|compute)_(\w+)", flag)
            if not match:
                self.other_flags.append(flag)
            elif match[2] == "compute":
                images.append("p" + match[3])
            else:
                images.append(match[3] if match[1] == match[3] else f"{match[1]}>{match[3]}")
        self.images = " ".join(images)


class Lists(unittest.TestCase):
    def gives(self, architectures, images, notice=None, **options):
        with self.subTest(architectures=architectures, **options):
            result = Result(architectures, **options)
            self.assertFalse(result.failed, result.report)
            self.assertEqual(result.images, images)
            if notice:
                self.assertRegex(result.report, "notice: .*" + re.escape(notice))
            else:
                self.assertNotIn("notice", result.report)

    def refuses(self, architectures, reason, **options):
        with self.subTest(architectures=architectures, **options):
            result = Result(architectures, **options)
            self.assertTrue(result.failed)
            self.assertEqual(result.stdout, "")
            self.assertIn(reason, result.report)

    def test_cmake(self):
        self.gives("86", "86 p86")
        self.gives("86-real", "86")
        self.gives("86-virtual", "p86")
        self.gives("90a;100f-real", "90a p90a 100f")
        self.gives("all", "75 80 86 87 88 89 90 100 103 110 120 p120 121")
        self.gives("all-major", "75 80 90 100 110 120 p120")
        self.gives("ALL-MAJOR", "50 60 70 80 90 100 120 p120", CUDA_VERSION="12.9")

    def test_ptx_that_serves_no_later_gpu(self):
        self.gives("8.0 9.0a+PTX", "80 90a p90a", "'9.0a+PTX' serves no later GPU: only plain PTX does, as in 9.0+PTX")
        self.gives("10.0f + ptx", "100f p100f", "serves no later GPU outside its family")
        self.gives("9.0a+PTX", "90a", "drops the listed PTX 90a", PTX="none")
        self.assertNotIn("serves", Result("9.0a+PTX", PTX="newest").report)

    def test_pytorch(self):
        self.gives("8.0+PTX 9.0a", "80 p80 90a")
        self.gives("8.6", "86")
        self.gives("Turing;Ampere;Ampere+Tegra", "75 p75 80 86 p86 87")
        self.gives("Blackwell", "100 103 120 121 p121")
        self.gives("['sm_80', 'compute_90']", "80 p90", DIALECT="pytorch")

    def test_pytorchs_words(self):
        self.gives("Common", "80 86 89 90 90a 100 100a 110a 120 120a")
        self.gives("Common", "50 80 86 89 90 90a 100 100a 101a 120 120a", CUDA_VERSION="12.8")
        self.gives("common", "80 86 89 90 90a 100 100a 107 107a 110a 120 120a", CUDA_VERSION="13.4")
        self.gives("Common", "50 80 86 p86", CUDA_VERSION="11.7", DIALECT="tensorflow")
        self.gives("All", "80 86 89 90 100 120", notice="All is PyTorch's list", DIALECT="pytorch")
        self.gives("All", "50 52 80 86 89 90", notice="All is PyTorch's", DIALECT="pytorch", CUDA_VERSION="12.6")
        self.gives("All", Result("all").images)
        self.gives("-arch=all", Result("all").images, DIALECT="pytorch")
        self.gives("8.6(8.0) 9.0(8.0)+PTX", "p80 80>86 80>90")

    def test_a_generation_takes_a_numbers_suffixes(self):
        self.gives("Hopper+PTX", "90 p90")
        self.gives("Ampere + ptx", "80 p80 86 p86")
        self.gives("Ampere+Tegra+PTX;Ada-real;Turing-virtual", "p75 87 p87 89")

    def test_bazel(self):
        self.gives("compute_80:sm_80,sm_86;compute_90:compute_90", "80 80>86 p90")
        self.gives("compute_80 : sm_80, sm_86, compute_90:sm_90,compute_90", "80 80>86 90 p90")
        self.gives("compute_80:sm_86;sm_90", "80>86 90")
        self.gives('["compute_80:sm_86", "sm_90"]', "80>86 90")
        self.refuses("compute_90:sm_80", "does not run on sm_80")

    def test_flags_as_other_languages_print_them(self):
        first, second = "arch=compute_80,code=sm_80", "arch=compute_90,code=sm_90"
        apart = ["-gencode", first, "-gencode", second]
        joined = [f"-gencode={first}", f"-gencode={second}"]
        for words in (apart, joined):
            lists = [str(words), str(tuple(words)), json.dumps(words), json.dumps(words, indent=2)]
            lists += [f"[{' '.join(words)}]", f"[{', '.join(words)}]", ",".join(words), " \\\r\n  ".join(words)]
            lists += ["{" + json.dumps(words)[1:-1] + "}", "".join(f"- {word}\n" for word in words)]
            for text in lists:
                self.gives(text, "80 90")
        self.gives(f"-gencode {first}, -gencode {second}", "80 90")
        self.gives(str([f"-gencode={first}", "sm_90"]), "80 90")
        self.gives(str(["-arch", "compute_80", "-code", "sm_86"]), "80>86")
        self.gives('-gencode arch=compute_80,code=["sm_80","sm_86"]', "80 80>86")

    def test_several_arch_flags(self):
        for text in ("-arch=sm_80 -arch=sm_90", "['--gpu-architecture=sm_80','-arch', 'sm_90']"):
            self.gives(text, "80 p80 90 p90", notice="nvcc keeps only the last")
        self.gives("-arch=sm_80 -gencode arch=compute_90,code=sm_90", "80 p80 90")

    def test_new_drivers(self):
        for toolkit, driver in (("13.3", "610.43.02"), ("13.4", "615"), ("13.9", "700"), ("14.0", "R700.1")):
            self.gives("80", "80 p80", CUDA_VERSION=toolkit, MIN_DRIVER=driver, COMPRESS="size")
        self.gives("80", "80 p80", notice="CUDA 13.4 (615)", CUDA_VERSION="13.4", MIN_DRIVER="610")

    def test_a_refusal_comes_last_and_quotes_the_list(self):
        for text, entry in (
            ("7.0;8.0 Hoper", "'Hoper'"),
            ("8.6 + PTZ", "'8.6+ptz'"),
            ("-gencode  arch=compute_90,code=SM_80", "'arch=compute_90,code=SM_80'"),
            ("Compute_90:sm_80", "'arch=compute_90,code=sm_80'"),
            ('8.0 ${x} "@y@" [9.0', "'${x}'"),
        ):
            with self.subTest(text):
                result = Result(text, DROP_UNSUPPORTED="ON")
                last = result.stderr.strip().splitlines()[-1]
                self.assertTrue(result.failed)
                self.assertIn(entry, last)
                self.assertTrue(last.endswith(f"The list is '{text}'"), last)

    def test_tensorflow(self):
        self.gives("sm_80,compute_90", "80 90 p90")
        self.gives("7.5,8.6", "75 p75 86 p86", DIALECT="TensorFlow")

    def test_nvcc(self):
        self.gives("-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=compute_90", "80 p90")
        self.gives("--generate-code=arch=compute_80,code=[sm_80, sm_90,compute_80]", "80 p80 80>90")
        self.gives('-gencode;arch=compute_86,code=\\"sm_86,compute_86\\"', "86 p86")
        self.gives("-gencode code=sm_89,arch=compute_80 9.0", "80>89 90")
        self.gives("-arch=sm_90a", "p90 90a p90a")
        self.gives("-arch compute_80 -code sm_80,sm_86", "80 80>86")
        self.gives("-arch=all-major", "75 80 90 100 110 120 p120")
        self.gives("-gencode arch=compute_100f,code=sm_103", "100f>103f")
        self.gives("compute_90", "p90", DIALECT="nvcc")
        self.refuses("-gencode arch=compute_90a,code=sm_100a", "compute_90a does not give sm_100a")
        self.refuses("-gencode arch=compute_80,code=compute_90", "compute_80 does not give compute_90")
        self.refuses("-gencode arch=compute_90,code=sm_80", "does not run on sm_80")
        self.refuses("-gencode arch=compute_100f,code=sm_120", "does not run on sm_120")
        self.refuses("-gencode arch=compute_80,code=lto_80", "LTO-IR")
        self.refuses("-gencode arch=compute_80", "'arch=compute_80'")

    def test_its_own_flags_read_back_the_same(self):
        first = Result("7.5 8.6+PTX 9.0a 100f -gencode arch=compute_80,code=sm_89")
        self.gives(first.stdout, "75 86 p86 80>89 90a 100f p100f")

    def test_order_is_numeric(self):
        self.gives("10.0;7.5;12.0;9.0", "75 90 100 120")
        self.gives("10.0;7.5;12.0;9.0", "75 90 100 120 p120", PTX="newest")
        self.gives("9.0a 10.0 10.0a", "90a 100 100a")
        self.gives("8.0 sm_80 80-real", "80")

    def test_lists_as_people_type_them(self):
        for text in (" SM_80 , 8.6+ptx;; ", "8.0\t8.6 + PTX\r\n", "\ufeff'8.0'\u00a0\"8.6+Ptx\"", "sm80\n86"):
            self.gives(text, "80 86 p86")

    def test_thor_has_two_names(self):
        self.gives("11.0", "101", notice="built as 101", CUDA_VERSION="12.9")
        self.gives("10.1a+PTX", "110a p110a", notice="built as 110a")
        self.gives("10.1", "101", CUDA_VERSION="12.9")
        self.gives("11.0", "110")

    def test_what_the_toolkit_cannot_build(self):
        self.refuses("7.0 8.0", "'7.0': the last toolkit that has it is CUDA 12.9")
        self.refuses("3.5", "the last toolkit that has it is CUDA 11.8")
        self.refuses("12.0", "needs CUDA 12.8", CUDA_VERSION="12.6.85")
        self.refuses("100f", "needs CUDA 12.9", CUDA_VERSION="12.8")
        self.refuses("9.0a", "needs CUDA 12.0", CUDA_VERSION="11.8")
        self.refuses("Blackwell", "'10.3 of Blackwell'", CUDA_VERSION="12.8")
        self.gives("7.0 8.0", "80", notice="dropped '7.0'", DROP_UNSUPPORTED="ON")
        self.refuses("7.0", "nothing is left", DROP_UNSUPPORTED="ON")

    def test_plain_and_family_cubins_of_one_sm(self):
        self.gives("100 100f", "p100 100f p100f", notice="dropped cubin 100")
        self.gives("10.0f 10.0a 100-virtual", "p100 100a 100f")
        self.gives("10.3 -gencode arch=compute_100f,code=sm_103", "100f>103f", notice="dropped cubin 103")
        self.gives("9.0 -gencode arch=compute_80,code=sm_90", "80>90 90", notice="loads only one")

    def test_bad_entries_are_named(self):
        for entry in ("7.0foo", "3a5", "8", "90f", "8.6a", "8.60", "8.5", "13.7", "off", "${x}", "8.6+ptx+ptx"):
            self.refuses(f"8.0 {entry} 9.0", f"'{entry}'", DROP_UNSUPPORTED="ON")
        for empty in ("", " ;, "):
            self.refuses(empty, "ARCHITECTURES is empty")

    def test_bad_options_are_named(self):
        self.refuses("8.0", "'sometimes'", PTX="sometimes")
        self.refuses("8.0", "'zip'", COMPRESS="zip")
        self.refuses("8.0", "'jax'", DIALECT="jax")
        self.refuses("8.0", "'new'", MIN_DRIVER="new")
        self.refuses("8.0", "'1300'", CUDA_VERSION="1300")
        self.refuses("8.0", "'COMPRES' is not an option", COMPRES="size")
        for words in (["-DARCHITECTURES=8.0", "9.0", "-P", SCRIPT], ["-DARCHITECTURES=8.0", "-P", SCRIPT, "-DPTX=all"]):
            done = subprocess.run([CMAKE, *words], capture_output=True, check=False)
            self.assertEqual((done.returncode, done.stdout), (1, b""))

    def test_ptx_choices(self):
        self.gives("8.0+PTX 9.0", "80 p80 90", PTX="listed")
        self.gives("8.0+PTX 9.0", "80 90 p90", notice="drops the listed PTX 80", PTX="newest")
        self.gives("8.0 9.0a", "80 p90 90a", notice="plain 90", PTX="Newest")
        self.gives("8.0 9.0a", "80 p80 90a p90a", PTX="all")
        self.gives("80 9.0", "80 90", notice="drops the listed PTX 80", PTX="none")
        self.refuses("80-virtual", "nothing is left", PTX="none")

    def test_compression(self):
        lz4 = ["-Xfatbin=-compress-all"]
        for compress, toolkit, driver, flags, says in (
            ("size", "12.9", "550", ["--compress-mode=size"], "zstd"),
            ("size", "12.9", "12.4", ["--compress-mode=size"], "zstd"),
            ("size", "12.8", "", ["--compress-mode=size"], "(550)"),
            ("size", "12.9", "535", lz4, "notice: COMPRESS size uses LZ4"),
            ("size", "12.9", "550.40.07", lz4, "notice: COMPRESS size uses LZ4"),
            ("size", "12.6", "", lz4, "nvcc 12.6 has no zstd"),
            ("size", "13.0", "R535", [*lz4, "--compress-mode=speed"], "needs a driver for CUDA 13.0 (580)"),
            ("speed", "12.9", "12.2", lz4, "LZ4"),
            ("speed", "13.0", "", [*lz4, "--compress-mode=speed"], "LZ4"),
            ("none", "12.6", "535", ["--no-compress"], "PTX needs a driver for CUDA 12.6 (560)"),
            ("", "13.0", "580.65.06", [], "cubins 80"),
        ):
            with self.subTest(compress=compress, toolkit=toolkit, driver=driver):
                result = Result("80", COMPRESS=compress, CUDA_VERSION=toolkit, MIN_DRIVER=driver)
                self.assertEqual(result.other_flags, flags)
                self.assertIn(says, result.report)

    def test_features_and_families(self):
        listed = "7.5 8.0 9.0 9.0a 10.0a 10.3f 12.0+PTX"
        self.gives(listed, "90a", FEATURE="wgmma")
        self.gives(listed, "100a 103f", FEATURE="TCGEN05, cp_async")
        self.gives(listed, "90 90a 100a 103f", FAMILY="9.x;100f")
        self.gives(listed, "100a 103f 120 p120", FAMILY="Blackwell")
        self.gives(listed, "100a", FAMILY="100", FEATURE="tcgen05_mma_i8")
        self.refuses("9.0 12.0a", "no listed target has wgmma. Targets that have: 90a", FEATURE="wgmma")
        self.refuses("-gencode arch=compute_75,code=sm_90", "no listed target has cp_async", FEATURE="cp_async")
        self.refuses("10.0", "no listed target has family 100f", FAMILY="100f")
        self.refuses(listed, "'wgma' is not a feature", FEATURE="wgma")

    def test_report(self):
        report = Result("8.6 8.9+PTX 9.0a 10.3f").report
        self.assertIn("CUDA 13.0: cubins 86 89 90a 103f, PTX 89", report)
        self.assertIn("native 8.6 8.9 9.0 10.3 10.7, by JIT 10.0 10.1 11.0 12.0 12.1, left out 5.0 ", report)
        self.assertTrue(report.endswith("7.5 8.0 8.7 8.8"), report)

    def test_the_release_list_agrees_with_the_nvcc_at_hand(self):
        at_hand = Result("all", CUDA_VERSION="")
        named = Result("all", CUDA_VERSION=re.search(r"CUDA (\d+\.\d+):", at_hand.report)[1])
        self.assertEqual(at_hand.images, named.images)
        for word in ("all", "all-major"):
            plan = subprocess.check_output(
                [NVCC, "--dryrun", "-fatbin", f"-arch={word}", "a.cu"], stderr=subprocess.STDOUT, text=True
            )
            planned = {sm if kind == "elf" else "p" + sm for kind, sm in re.findall(r"kind=(\w+),sm=(\w+)", plan)}
            self.assertEqual(set(Result(word, CUDA_VERSION="").images.split()), planned)

    def test_native_and_a_toolkit_newer_than_the_table(self):
        with tempfile.TemporaryDirectory() as folder:

            def program(name, body):
                Path(folder, name).write_text(f"#!/bin/sh\n{body}\n")
                Path(folder, name).chmod(0o755)

            options = {"env": {**os.environ, "CUDACXX": f"{folder}/nvcc"}, "CUDA_VERSION": ""}
            self.refuses("8.0", "found no nvcc", **options)
            program("nvcc", '[ "$1" = --version ] && echo release 14.0, V14.0.1 || echo sm_86 sm_140 sm_90')
            program("__nvcc_device_query", "printf 90,86")
            self.gives("native", "86 90", **options)
            self.gives("Auto", "86 90", **options)
            self.gives("14.0+PTX", "140 p140", notice="not in archpolicy's table", **options)
            program("__nvcc_device_query", "echo error 0x3; exit 1")
            self.refuses("native", "shows no GPU", **options)
            self.gives("Auto", "86 90 90a", notice="it is Common", **options)


if __name__ == "__main__":
    unittest.main()
