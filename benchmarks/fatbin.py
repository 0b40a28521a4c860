#!/usr/bin/env python3
"""The bytes and first-launch time of the sample kernels under each PTX and COMPRESS choice.

`build` needs nvcc and no GPU. It compiles fatbin.cu once, and packs its images again for each choice with the flags
that cmake/gencode.cmake gives. `run` writes each fatbin over the program's own and times it on a 9.0 card.
"""

import argparse
import os
import re
import statistics
import struct
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WITH_CUBIN = "8.0 9.0 12.0"
WITHOUT_CUBIN = "8.0+PTX 12.0"
CHOICES = [(WITH_CUBIN, ptx, compress) for ptx in ("none", "newest", "all") for compress in ("none", "speed", "size")]
CHOICES += [(WITHOUT_CUBIN, "listed", "size")]


def flags_for(architectures: str, ptx: str, compress: str) -> list[str]:
    options = [f"-DARCHITECTURES={architectures}", f"-DPTX={ptx}", f"-DCOMPRESS={compress}"]
    command = ["cmake", *options, "-P", str(ROOT / "cmake" / "gencode.cmake")]
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True).split()


def for_fatbinary(flag: str) -> str:
    """What nvcc passes on to fatbinary for one of its own flags."""
    if match := re.fullmatch(r"-gencode=arch=compute_(\w+),code=(sm|compute)_\w+", flag):
        kind, name = ("elf", f"sm_{match[1]}.cubin") if match[2] == "sm" else ("ptx", "ptx")
        return f"--image3=kind={kind},sm={match[1]},file=kept/fatbin.compute_{match[1]}.{name}"
    return "--compress=false" if flag == "--no-compress" else flag.removeprefix("-Xfatbin=")


def build(folder: Path) -> None:
    (folder / "kept").mkdir(parents=True, exist_ok=True)
    command = ["nvcc", "-std=c++17", "-O2", f"-I{ROOT / 'include'}", f"-I{ROOT / 'kernels'}", "--keep"]
    command += ["--keep-dir=kept", *flags_for(WITH_CUBIN, "all", "none"), str(ROOT / "benchmarks" / "fatbin.cu")]
    subprocess.check_call([*command, "-o", "program"], cwd=folder)
    (folder / "kept" / "fatbin.fatbin").replace(folder / "embedded.fatbin")
    for index, choice in enumerate(CHOICES):
        flags = map(for_fatbinary, flags_for(*choice))
        subprocess.check_call(["fatbinary", "-64", f"--create={index}.fatbin", *flags], cwd=folder)


def with_fatbin(folder: Path, fatbin: bytes) -> Path:
    program = (folder / "program").read_bytes()
    start = program.index((folder / "embedded.fatbin").read_bytes())
    room = 16 + struct.unpack_from("<Q", program, start + 8)[0]
    if len(fatbin) > room:
        raise ValueError("the fatbin is larger than the program's own")
    path = folder / "repacked"
    path.write_bytes(program[:start] + fatbin.ljust(room, b"\0") + program[start + room :])
    path.chmod(0o755)
    return path


def time_calls(program: Path, repetitions: int, cache: Path) -> str:
    environment = {**os.environ, "CUDA_CACHE_PATH": str(cache)}
    runs = [subprocess.check_output([program], env=environment).split() for _ in range(repetitions)]
    return " | ".join(f"{statistics.median(map(float, column)):.2f}" for column in zip(*runs))


def run(folder: Path, repetitions: int) -> None:
    print("| List | PTX | COMPRESS | Fatbin bytes | First calls, ms | Second calls, ms |\n|---|---|---|--:|--:|--:|")
    for index, (architectures, ptx, compress) in enumerate(CHOICES):
        fatbin = (folder / f"{index}.fatbin").read_bytes()
        program = with_fatbin(folder, fatbin)
        row = f"{ptx} | {compress} | {len(fatbin):,}"
        with tempfile.TemporaryDirectory() as cache:
            if architectures == WITHOUT_CUBIN:
                print(f"| `{architectures}`, JIT | {row} | {time_calls(program, 1, Path(cache))} |")
                print(f"| the same, from the JIT cache | {row} | {time_calls(program, repetitions, Path(cache))} |")
            else:
                print(f"| `{architectures}` | {row} | {time_calls(program, repetitions, Path(cache))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "run"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repetitions", type=int, default=3, help="processes for each choice; the median is shown")
    args = parser.parse_args()
    if args.step == "build":
        build(args.folder.resolve())
    else:
        run(args.folder.resolve(), args.repetitions)


if __name__ == "__main__":
    main()
