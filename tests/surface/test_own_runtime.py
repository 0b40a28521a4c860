"""No function of ours that another shared library's copy could replace reaches the CUDA runtime.

By default each library links a runtime of its own, which knows only that library's kernels. PROGRAM is not optimised,
so every inline function is in it as a weak symbol, unless it is hidden or local to its file.
"""

import os
import re
import subprocess
import unittest

PROGRAM = os.environ["PROGRAM"]


def lines_of(*command):
    return subprocess.check_output([*command, PROGRAM], text=True).splitlines()


def replaceable():
    """nvcc gives an unnamed namespace a name of its own in each file, so a symbol that holds one has no other copy."""
    symbols = [line.split() for line in lines_of("readelf", "--wide", "--symbols")]
    weak = {words[7] for words in symbols if words[3:6] == ["FUNC", "WEAK", "DEFAULT"]}
    return {name for name in weak if "_GLOBAL__N_" not in name}


def call_graph():
    calls, own = {}, set()
    for line in lines_of("objdump", "--disassemble", "--no-show-raw-insn"):
        if start := re.match(r"[0-9a-f]+ <(.*)>:", line):
            own = calls.setdefault(start[1], set())
        elif used := re.search(r"\t(?:call|jmp|lea) .*<([^+>]*)>", line):
            own.add(used[1])
    return calls


class OwnRuntime(unittest.TestCase):
    def test_no_replaceable_function_reaches_the_runtime(self):
        weak, calls = replaceable(), call_graph()

        def reaches_runtime(name):
            seen, waiting = {name}, [name]
            while waiting:
                called = calls.get(waiting.pop(), set()) - seen - weak
                if any(re.match("cuda[A-Z]", each) for each in called):
                    return True
                seen |= called
                waiting += called
            return False

        # The handles of `jit` belong to the driver, so any runtime can use them.
        ours = {name for name in calls if re.match("_ZZ?NK?10archpolicy", name) and "3jit" not in name}
        self.assertGreater(len(ours & weak), 100)
        self.assertTrue(any(reaches_runtime(name) for name in ours - weak))
        self.assertEqual([name for name in ours & weak if reaches_runtime(name)], [])


if __name__ == "__main__":
    unittest.main()
