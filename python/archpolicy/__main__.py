"""Starts the archpolicy command, which lies beside its libraries in this package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores SIGPIPE and the command would inherit that, so `| head` would end in an error.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).resolve().parent / "bin" / "archpolicy", ["archpolicy", *sys.argv[1:]])


if __name__ == "__main__":
    main()
