"""Windows programs, DLLs, objects and static libraries."""

import struct
import unittest

from support import IMAGE_BASE, Case, archived, coff_object, container, dll, inspect, run, zipped

TWO = container("80", "90") + container("90")


def wrapper(version: int, address: int) -> bytes:
    return struct.pack("<IIQ8x", 0x466243B1, version, address)


class Windows(Case):
    def test_each_kind_of_binary(self) -> None:
        sections = {".text": b"code", ".nv_fatbin": TWO, ".nvFatBinSegment": wrapper(1, 0)}
        import_member = struct.pack("<HHHH12x", 0, 0xFFFF, 0, 0x8664) + b"name\0a.dll\0"
        for kind, data in {
            "DLL": dll(sections),
            "object": coff_object(sections),
            "object of /bigobj": coff_object(sections, big=True),
            "library": archived({"a.dll/": import_member, "a.obj/": coff_object(sections)}),
            "wheel": zipped({"a/_C.pyd": dll(sections), "a/host.dll": dll({".text": b"code"})}),
        }.items():
            with self.subTest(kind):
                path = self.write("binary", data)
                self.assertEqual(run("check", path, "--gpu=9.0", "--verify").returncode, 0)
                report = inspect(path, "--gpu=8.0", command="check")
                gpu = report["files"][0]["gpus"][0]
                self.assertEqual((report["exit"], gpu["native"], gpu["fails"]), (1, 1, 1))

    def test_relocatable_code_is_judged_by_its_device_link(self) -> None:
        def sections(address: int) -> dict[str, bytes]:
            link = wrapper(2, address)
            return {".nv_fatbin": container("80"), "__nv_relfatbin": container("p80"), ".nvFatBinSegment": link}

        for data in (dll(sections(IMAGE_BASE + 0x10000)), coff_object(sections(0))):
            (file,) = inspect(self.write("binary", data), "--gpu=8.0,9.0")["files"]
            self.assertEqual([each["role"] for each in file["containers"]], ["linked", "relocatable"])
            self.assertEqual([each["verdict"] for each in file["gpus"]], ["native", "jit"])

    def test_damage(self) -> None:
        big = coff_object({".text": b"code"}, big=True)
        for data, reason in (
            (dll({".rdata": TWO, ".nvFatBi": wrapper(1, 0)}), "not in their usual sections"),
            (dll({".nv_fatb": b"not a fatbin at all"}), "no fatbin container"),
            (big[:44] + struct.pack("<I", 2**32 - 1) + big[48:], "past the limit"),
            (dll({".nv_fatb": container() * (2**17 + 1)}), "past the limit of 131072"),
        ):
            with self.subTest(reason):
                self.assertIn(reason, inspect(self.write("binary", data))["errors"][0]["reason"])


if __name__ == "__main__":
    unittest.main()
