#!/usr/bin/env python3
"""Run clang-tidy on the translation units of a build, or on those of the given directories."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def find_translation_units(build: Path, paths: list[Path]) -> list[Path]:
    """A module's unity file lies in the build directory that mirrors its source directory."""
    prefixes = [tree / path.resolve().relative_to(ROOT) for path in paths for tree in (ROOT, build)]
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {Path(entry["directory"], entry["file"]).resolve() for entry in entries}
    return sorted(unit for unit in units if any(map(unit.is_relative_to, prefixes)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path,
                        default=[ROOT / "src", ROOT / "tests", ROOT / "examples"])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    units = find_translation_units(arguments.build.resolve(), arguments.paths)
    if not units:
        parser.error(f"{arguments.build} has no translation unit under those paths")

    # By default clang takes the standard library of the system's GCC, which may be older.
    libgcc = Path(subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip())
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
               f"-p={arguments.build}", f"--extra-arg=--gcc-install-dir={libgcc.parent}",
               "--extra-arg=-Wno-error", "--extra-arg=-Wno-unknown-warning-option"]

    def check_unit(unit: Path) -> bool:
        result = subprocess.run([*command, str(unit)], capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(arguments.jobs) as pool:
        failure_count = list(pool.map(check_unit, units)).count(False)
    print(f"clang-tidy checked {len(units)} translation units; {failure_count} have findings")
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
