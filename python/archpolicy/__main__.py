"""Starts the archpolicy command."""

import signal
import sys

from archpolicy import _bridge


def main() -> None:
    # Python's handling of these would turn `| head` and Ctrl-C into errors of the file that is being read.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_bridge.run(["archpolicy", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
