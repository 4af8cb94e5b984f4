"""Where patternc and MLIR 22 are, for the scripts that compare them.

$PATTERNC names the binary (target/release/patternc), and $LLVM_BIN the folder with LLVM's (/usr/lib/llvm-22/bin).
"""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATTERNC = Path(os.environ.get("PATTERNC", ROOT / "target/release/patternc")).resolve()
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def declared_dialects() -> list[str]:
    return re.findall(r"^  (\w+) +\d+ ops?\b", output_of(PATTERNC, "list").partition("Dialects:")[2], re.MULTILINE)


def declared_ops(dialect: str) -> dict[str, set[str]]:
    """The dialect's ops, each with the names of its attributes, regions and successors."""
    patterns = re.findall(r"^\(([\w.]+)(.*)\)", output_of(PATTERNC, "list", dialect), re.MULTILINE)
    return {name: set(re.findall(r"(\w+) = _", parts)) for name, parts in patterns}
