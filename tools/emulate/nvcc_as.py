"""A compiler launcher that assembles the PTX of a target after Hopper for Hopper: `nvcc_as.py SM NVCC ARGUMENT...`.

nvcc refuses `arch=compute_100,code=sm_90`, so this takes its list of steps and changes the last ones. Of the PTX only
the `.target` line changes, and ptxas then refuses any instruction that Hopper lacks.
"""

import re
import shlex
import subprocess
import sys
import tempfile


def for_hopper(step: str, sm: str) -> str:
    if re.match(r"[A-Z_]+=", step):
        name, value = step.split("=", 1)
        return f"export {name}={shlex.quote(value.strip())}"
    if step.startswith(("--", "rm ")):
        return ""
    if step.startswith("ptxas "):
        ptx = next(word for word in shlex.split(step) if word.endswith(".ptx"))
        step = f"sed -i 's/^\\.target sm_{sm}/.target sm_90/' {shlex.quote(ptx)}\n{step}"
    return re.sub(rf"(-arch=sm_|,sm=){sm}\b", r"\g<1>90", step)


def main(sm: str, command: list[str]) -> int:
    if f"-gencode=arch=compute_{sm},code=sm_{sm}" not in command:
        return subprocess.call(command)
    if "-MD" in command:
        # nvcc writes the list of dependencies itself, in no step that it lists.
        only = ["-M" if word == "-MD" else word for word in command[: command.index("-o")] if word != "-c"]
        if status := subprocess.call(only):
            return status
    with tempfile.TemporaryDirectory() as folder:
        listing = [*command, "--dryrun", "--keep", "--keep-dir", folder]
        steps = subprocess.run(listing, capture_output=True, text=True, check=True).stderr.splitlines()
        script = "\n".join(for_hopper(step[3:], sm) for step in steps if step.startswith("#$ "))
        return subprocess.call(["bash", "-e", "-c", script])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
