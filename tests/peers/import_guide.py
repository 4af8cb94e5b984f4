#!/usr/bin/env python3
"""Types the commands of docs/importing.md, and compares what they print with what it shows.

Usage: tests/peers/import_guide.py [CMAKE-ARGUMENT...], with `patternc` on the PATH.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    folder = ROOT / "examples/own-opt"
    sessions = re.findall(r"```console\n(.*?)```", (ROOT / "docs/importing.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(sessions), re.MULTILINE)
    try:
        for command, shown in steps:
            typed = command.replace("cmake -S", shlex.join(["cmake", *sys.argv[1:], "-S"]))
            done = subprocess.run(
                typed, shell=True, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
            )
            if done.returncode != 0 or done.stdout != shown:
                print(f"$ {command}\n{done.stdout}The guide shows:\n{shown}", file=sys.stderr)
                return 1
    finally:
        (folder / "clip.pdl").unlink(missing_ok=True)
        shutil.rmtree(folder / "build", ignore_errors=True)
    print(f"the guide's {len(steps)} commands print what it shows")
    return 0 if steps else 1


if __name__ == "__main__":
    sys.exit(main())
