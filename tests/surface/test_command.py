"""The subcommands, flags and JSON keys of the command. ARCHPOLICY is the command."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

PTX = b".version 8.0\n.target sm_80\n.visible .entry kernel() { ret; }\n"
SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c\0\4"


def fatbin(sm):
    """One cubin, which is an ELF header, a table of names and a symbol."""
    names = b"\0.symtab\0kernel\0"
    section = struct.Struct("<IIQQQQIIQQ")
    cubin = b"\x7fELF\x02\x01\x01\x33\x07".ljust(16, b"\0")
    cubin += struct.pack("<HHIQQQIHHHHHH", 2, 190, 128, 0, 0, 64, sm, 64, 0, 0, 64, 3, 1)
    cubin += bytes(64) + section.pack(0, 3, 0, 0, 304, len(names), 0, 0, 1, 0)
    cubin += section.pack(1, 2, 0, 0, 256, 48, 1, 1, 8, 24)
    cubin += bytes(24) + struct.pack("<IBBHQQ", 9, 0x12, 0x10, 1, 0, 0) + names
    image = struct.pack("<HHIQIIHHI8xQ8xQ", 2, 0x101, 64, len(cubin), 0, 0, 0, 8, sm, 0x11, 0) + cubin
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(image)) + image


class Command(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        (self.folder / "empty").mkdir()
        for name, data in {"a.ptx": PTX, "b.7z": SEVEN_ZIP, "c.fatbin": fatbin(101)}.items():
            (self.folder / name).write_bytes(data)

    def report(self, code, *words):
        command = [os.environ["ARCHPOLICY"], *words, "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def test_check_takes_the_options_of_inspect(self):
        self.report(0, "check", "a.ptx", "--gpu=8.0", "--driver=13.0", "--force-jit", "--allow-partial", "--verify")
        self.report(1, "check", "a.ptx", "--gpu=8.0", "--no-jit")

    def test_lists_of_gpus(self):
        for gpus in ("H100", "RTX 4090", "8.0;8.6+PTX", "86-real", "Ampere", "-gencode arch=compute_80,code=sm_86"):
            self.report(0, "check", "a.ptx", f"--gpu={gpus}")

    def test_include_and_exclude(self):
        for command in ("check", "inspect"):
            self.report(0, command, ".", "--gpu=8.0", "--include", "*.ptx", "--exclude", "*.7z")
            self.report(0, command, ".", "--gpu=8.0", "--exclude", "*.fatbin", "--exclude", "*.7z")

    def test_skipped(self):
        (skipped,) = self.report(2, "check", ".", "--gpu=8.0")["skipped"]
        self.assertEqual(Path(skipped["path"]).name, "b.7z")
        self.assertIsInstance(skipped["reason"], str)

    def test_no_device_code(self):
        self.assertEqual(self.report(1, "check", "empty", "--gpu=8.0")["no_device_code"], ["empty"])

    def test_unconfirmed(self):
        (gpu,) = self.report(0, "inspect", "c.fatbin", "--gpu=11.0")["files"][0]["gpus"]
        self.assertIs(gpu["unconfirmed"], True)


if __name__ == "__main__":
    unittest.main()
