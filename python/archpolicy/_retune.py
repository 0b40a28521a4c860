"""Starts `retune`, with the CMake that this package depends on."""

import importlib
import os
import sys

from archpolicy import _PREFIX


def main() -> None:
    os.environ["PATH"] = os.pathsep.join([importlib.import_module("cmake").CMAKE_BIN_DIR, *os.get_exec_path()])
    os.execvp("bash", ["bash", str(_PREFIX / "share" / "archpolicy" / "retune" / "retune"), *sys.argv[1:]])
