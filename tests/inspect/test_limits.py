"""A member past a limit is named before it is unpacked, and one that is left out counts for nothing."""

import resource
import struct
import tarfile
import unittest

from support import Case, container, cubin, ptx, run, zstd

GIB = 1 << 30
# A zstd frame whose 8,192 blocks each repeat a zero 128 Ki times.
ZEROS = b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(struct.pack("<I", 1 << 20 | 2 | (i == 8191)) for i in range(8192))


def member(name, start, gibibytes=0):
    """A tar file's member as zstd frames, which may follow each other."""
    start += bytes(-len(start) % 512)
    entry = tarfile.TarInfo(name)
    entry.size = len(start) + gibibytes * GIB
    return zstd(entry.tobuf(tarfile.GNU_FORMAT) + start) + ZEROS * gibibytes


def write_little():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))


class Limits(Case):
    def check(self, code, members, *words):
        path = self.write("a.tar.zst", b"".join([*members, member("k.fatbin", container("90")), zstd(bytes(1024))]))
        done = run("check", path, "--gpu=9.0", *words, preexec_fn=write_little)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout

    def test_large_data(self):
        weights = [member("model/weights.bin", b"", 9)]
        self.assertIn("a.tar.zst/model/weights.bin, its size is 9663676416, past the limit", self.check(2, weights))
        self.assertIn("runs 1 binary", self.check(0, weights, "--exclude=*.bin"))
        self.assertIn("runs 1 binary", self.check(0, weights, "--include=*.fatbin"))

    def test_a_large_package_is_refused_though_no_pattern_names_it(self):
        self.assertIn("inner, its size is", self.check(2, [member("inner", b"PK\3\4", 9)], "--include=*.fatbin"))

    def test_the_member_at_which_the_total_passes_its_limit_is_named(self):
        # The last is refused by its header, and takes no time.
        members = [member(f"{index}.bin", b"", size) for index, size in enumerate((8, 8, 8, 1, 8))]
        self.assertIn("/4.bin, the unpacked size so far is", self.check(2, members))

    def test_a_large_image_is_refused_by_its_declared_size(self):
        for name, start, reason in (("k.ptx", ptx(), "the size of a PTX file"), ("k", cubin(), "a cubin's size")):
            answer = self.check(2, [member(name, start, 1)])
            self.assertIn(f"/{name}: not read: {reason} is {GIB + 512}, past the limit", answer)
            self.assertIn("runs 1 binary", answer)
        self.assertNotIn("no device code found", self.check(2, [member("k.ptx", ptx(), 1)], "--exclude=*.fatbin"))


if __name__ == "__main__":
    unittest.main()
