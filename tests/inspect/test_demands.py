"""`check` with the list that built a binary asks for what that list builds."""

import random
import re
import unittest

from support import NVCC, Case, container, gencode, gencode_script, inspect, run

# What follows is a second statement of NVIDIA's rules, apart from the library's table.
FAMILIES = [[75], [80, 86, 89], [87], [88], [90], [100, 103, 107], [110], [120, 121]]
TARGETS = "75 80 86 87 88 89 90 90a 100 100f 100a 103 103f 103a 110 110f 110a 120 120f 120a 121 121f 121a".split()


def number(image):
    return int(image.strip("paf"))


def runs(image, gpu):
    if image.endswith("a"):
        return number(image) == gpu
    in_family = any(number(image) in family and gpu in family for family in FAMILIES)
    return number(image) <= gpu and (in_family or (image[0] == "p" and not image.endswith("f")))


def spellings(target):
    """Each way to list the target, with the images that it asks for by name."""
    dotted = re.sub(r"(\d[af]?)$", r".\1", target)
    cubin, ptx = [target] if target[-1] in "af" else [], [f"p{target}"]
    return [
        (dotted, cubin),
        (f"{dotted}+PTX", cubin + ptx),
        (f"{dotted}+PTX", cubin + ptx),
        (target, cubin),
        (f"{target}-real", cubin),
        (f"{target}-virtual", ptx),
        (f"sm_{target}", cubin),
        (f"compute_{target}", ptx),
        (f"-arch=sm_{target}", cubin),
        (f"-gencode arch=compute_{target},code=[sm_{target},compute_{target}]", cubin + ptx),
        (f"compute_{target}:sm_{target}", cubin),
    ]


def built(text, toolkit="13.0"):
    flags = gencode_script(f"-DARCHITECTURES={text}", f"-DCUDA_VERSION={toolkit}").stdout
    return flags, [("p" if kind == "compute" else "") + name for kind, name in re.findall(r"code=(\w+)_(\w+)", flags)]


class Demands(Case):
    def gives(self, code, containers, text, *words):
        """`containers` is as in "80 p80|90a"."""
        with self.subTest(containers, list=text, words=words):
            path = self.write("a.fatbin", b"".join(container(*each.split()) for each in containers.split("|")))
            done = run("check", path, f"--gpu={text}", *words)
            self.assertEqual(done.returncode, code, done.stdout + done.stderr)
            return done.stdout + done.stderr

    def test_seeded_lists_pass_their_own_build_and_fail_it_without_a_needed_image(self):
        rng = random.Random(3)
        removed = {"asked for": 0, "the last": 0}
        for _ in range(120):
            # Neighbours in the table can stand in for each other, so they are the hard case.
            first = rng.randrange(len(TARGETS))
            pool = TARGETS if rng.random() < 0.5 else TARGETS[max(first - 5, 0) : first + 1]
            targets = rng.choices(pool, k=rng.randint(1, 5))
            entries = [rng.choice(spellings(target)) for target in targets]
            text = rng.choice([" ", ";", "\n"]).join(entry for entry, _ in entries)
            flags, images = built(text)
            self.gives(0, " ".join(images), text)
            self.gives(0, " ".join(images), flags)

            gpus = {number(target) for target in targets}
            gpus |= {gpu for each in targets if each[-1] == "f" for gpu in sum(FAMILIES, []) if runs(each, gpu)}
            for image in images:
                rest = [each for each in images if each != image]
                asked = any(image in wanted for _, wanted in entries)
                last = any(not any(runs(each, gpu) for each in rest) for gpu in gpus)
                if asked or last:
                    removed["asked for" if asked else "the last"] += 1
                    self.gives(1, " ".join(rest), text)
        self.assertGreater(min(removed.values()), 20, removed)

    def test_other_spellings_pass_their_own_build(self):
        for text in (
            "Turing Ampere+Tegra Hopper+PTX Blackwell-real",
            "Ada-virtual",
            "8.6(8.0) 9.0a(8.0)",
            "9.0(7.5)+PTX",
            "-arch=compute_90a",
            "10.1",
            "10.1a 10.1f+PTX",
        ):
            self.gives(0, " ".join(built(text)[1]), text)
        self.gives(0, " ".join(built("10.1a 10.1f+PTX", "12.9")[1]), "10.1a 10.1f+PTX")
        self.gives(1, "110", "10.1", "--driver=12.9")
        self.gives(0, "103f", "-gencode arch=compute_100f,code=sm_103")
        self.gives(1, "103", "-gencode arch=compute_100f,code=sm_103")

    def test_an_f_entry_names_every_gpu_of_its_family(self):
        self.assertIn("fails on 10.0 10.3 10.7", self.gives(1, "100a", "10.0f"))
        self.assertIn("no cubin 100f, which the list asks for", self.gives(1, "100", "10.0f"))
        self.assertEqual(re.findall(r"GPU (\S+):", self.gives(0, "103f", "10.3f")), ["10.3", "10.7"])
        self.assertNotIn("10.7", self.gives(0, "100f", "10.0f", "--driver=13.0"))

    def test_ptx(self):
        self.assertIn("no ptx 90, which the list asks for", self.gives(1, "90", "9.0+PTX"))
        self.gives(1, "90 p90a", "9.0+PTX")
        self.gives(1, "90 p100", "H100+PTX")
        self.gives(1, "80 86 p86", "Ampere+PTX")
        self.gives(0, "90 p80", "9.0+PTX")
        self.gives(1, "80 86 p86 90", "Ampere 9.0+PTX")
        for name in ("90", "sm_90", "Hopper", "H100", "-arch=sm_90"):
            self.gives(0, "90", name)
        self.assertIn("notice: PTX 90a serves no later GPU", self.gives(0, "80 90a p90a", "8.0 9.0a+PTX"))

    def test_ptx_stands_in_for_a_cubin_only_where_the_gpu_picks_it(self):
        self.gives(0, "p90a", "sm_90a")
        self.gives(1, "p90a", "sm_90a", "--no-jit")
        self.gives(1, "90 p90a", "sm_90a")
        self.gives(0, "90a p90a p90", "9.0a", "--force-jit")
        self.gives(1, "90a p90", "9.0a", "--force-jit")

    def test_each_container_owes_each_image_unless_a_part_is_allowed(self):
        self.assertIn("in 1 of 2 containers", self.gives(1, "90a|90", "9.0a"))
        self.gives(0, "90a|90 p90", "9.0a 9.0+PTX", "--allow-partial")
        self.gives(1, "90|90 p90", "9.0a 9.0+PTX", "--allow-partial")

    def test_a_kernel_that_is_a_trap_without_the_suffix(self):
        body = "#ifdef __CUDA_ARCH_SPECIFIC__\n*x = 1;\n#else\n__trap();\n#endif\n"
        self.write("stub.cu", f'extern "C" __global__ void hopper_only(int* x) {{\n{body}}}')
        for target, code in (("90", 1), ("90a", 0)):
            self.build(NVCC, "-fatbin", f"-arch=sm_{target}", "stub.cu")
            done = run("check", self.folder / "stub.fatbin", "--gpu=9.0a")
            self.assertEqual((done.returncode, "hopper_only" in done.stdout), (code, code == 1))

    def test_relocatable_code_keeps_its_ptx_beside_the_device_link(self):
        self.write("linked.cu", "__global__ void kernel() {}")
        self.build(NVCC, "-rdc=true", "-shared", "-Xcompiler=-fPIC", *gencode("80 p80 90a 100f"), "linked.cu")
        for text, code in (("8.0+PTX 9.0a 10.0f", 0), ("9.0a+PTX", 1), ("12.0a", 1)):
            with self.subTest(text):
                self.assertEqual(inspect(self.folder / "a.out", f"--gpu={text}", command="check")["exit"], code)


if __name__ == "__main__":
    unittest.main()
