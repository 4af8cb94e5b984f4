#!/usr/bin/env python3
"""Counts the lit tests that pass under MLIR 22 after `patternc migrate`, of those that passed under their own release.

usage: migrate_tests.py FOLDER... [--prefix RELEASE=FOLDER]... [--only TEXT] [--guess] [--keep FOLDER]

A file whose name starts with `llvmNN` is of that release, and any other of the last that passes it. A release's tools are
in /usr/lib/llvm-NN, unless `--prefix` says otherwise. With `--guess`, migrate is not told the release. Each failure is
shown with its first error, and is marked if migrate gave no warning; the exit status is then 1.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import LLVM, PATTERNC

CONFIG = """
import lit.formats
config.name, config.suffixes, config.test_format = "tests", [".mlir"], lit.formats.ShTest(True)
config.environment["PATH"] = "{prefix}/bin:{llvm}:/usr/bin:/bin"
config.substitutions += [
    ("%mlir_(lib|runner_utils|integration_test)_dir", "{libraries}"),
    ("%(native_)?mlir_runner_utils", "{libraries}/libmlir_runner_utils.so"),
    ("%(native_)?mlir_c_runner_utils", "{libraries}/libmlir_c_runner_utils.so"),
    ("%shlibext", ".so"),
    ("%lli", "lli"),
    ("%T", "."),
]
"""


def run_lit(folder: Path, prefix: Path, libraries: Path) -> dict[str, str]:
    """The first error of each file in the folder, or "" for one that passes."""
    (folder / "lit.cfg.py").write_text(CONFIG.format(prefix=prefix, libraries=libraries, llvm=LLVM))
    report = folder / "report.json"
    subprocess.run([LLVM / "lit", "-j1", "-o", report, folder], capture_output=True, check=False)
    results = {}
    for test in json.loads(report.read_text())["tests"]:
        error = re.search(r"^(?!.*RUN:).*(error|Unknown|not found).*", test["output"], re.M)
        results[test["name"].split()[-1]] = "" if test["code"] == "PASS" else error[0] if error else test["code"]
    return results


def copied(files: list[Path], folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)
    return folder


def passing(files: list[Path], prefixes: dict[int, Path], scratch: Path) -> dict[str, int]:
    """The release under which each file passes. The answer is kept in the scratch folder."""
    known = scratch / "releases.json"
    found: dict[str, int] = json.loads(known.read_text()) if known.exists() else {}
    new = [file for file in files if file.name not in found]
    # Debian has no runtime libraries for the old releases, whose interface has stayed the same.
    having = [it / "lib" for _, it in sorted(prefixes.items()) if (it / "lib/libmlir_c_runner_utils.so").exists()]
    for release, prefix in sorted(prefixes.items(), reverse=True):
        tried = [it for it in new if it.name not in found and re.match(rf"llvm{release}|(?!llvm\d\d)", it.name)]
        if tried:
            libraries = prefix / "lib" if prefix / "lib" in having else [*having, LLVM.parent / "lib"][0]
            results = run_lit(copied(tried, scratch / str(release)), prefix, libraries)
            # Some builds lack the test passes. A release's own test is taken to have passed with them.
            lacking = {name for name, error in results.items() if re.search("argument '-+test-", error)}
            found |= {name: release for name, error in results.items() if not error or (name in lacking and name[:4] == "llvm")}
    found |= {file.name: 0 for file in new if file.name not in found}
    known.write_text(json.dumps(found))
    return {file.name: found[file.name] for file in files if found[file.name]}


def main(options: argparse.Namespace, scratch: Path) -> bool:
    prefixes = {n: Path(f"/usr/lib/llvm-{n}") for n in range(13, 22) if Path(f"/usr/lib/llvm-{n}/bin/mlir-opt").exists()}
    prefixes |= {int(it.partition("=")[0]): Path(it.partition("=")[2]) for it in options.prefix}
    files = [it for folder in options.folders for it in sorted(folder.glob("*.mlir")) if options.only in it.name]
    files = [it for it in files if re.search(rb"(?s)RUN:.*(FileCheck|-verify-diagnostics)", it.read_bytes())]
    releases = passing(files, prefixes, scratch)
    folder, warned = copied([it for it in files if it.name in releases], scratch / "22"), set()
    for release in set(releases.values()):
        flags = [] if options.guess else ["--from", str(release)]
        names = [name for name, it in releases.items() if it == release]
        command = [str(PATTERNC), "migrate", "-j1", "--write", "--format", "json", *flags, *names]
        for line in subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout.splitlines():
            said = json.loads(line)
            warned |= {said["file"]} if said["left"] or said["not_checked"] or said["errors"] else set()
    today = LLVM.parent
    failures = {name: error for name, error in run_lit(folder, today, today / "lib").items() if error}
    for name, error in sorted(failures.items()):
        print(f"{name}{'' if name in warned else ' (no warning)'}\n    {error.replace(f'{folder}/{name}', '')[:200]}")
    print(f"{len(releases) - len(failures)} of {len(releases)} pass; {len(files)} files check themselves")
    return failures.keys() <= warned


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--prefix", action="append", default=[])
    parser.add_argument("--only", default="")
    parser.add_argument("--guess", action="store_true")
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave the results there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(arguments, (arguments.keep or Path(temporary)).resolve()))
