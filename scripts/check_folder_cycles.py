"""Fails if folders of the product include each other, directly or through others.

Each folder counts by itself, so what a folder's subfolders share cannot lie beside what drives them.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOP_FOLDERS = ("base", "shader_val", "interface_match", "library", "cli", "layer")

# For each folder, the folders that it includes, each with one line that does so.
Includes = dict[str, dict[str, str]]


def read_includes(root: Path) -> Includes:
    includes: Includes = {}
    sources = (path for top in TOP_FOLDERS for path in (root / top).rglob("*"))
    for source in sorted(path for path in sources if path.suffix in (".c", ".h", ".cpp")):
        name = source.relative_to(root).as_posix()
        folder = name.rpartition("/")[0]
        for header in re.findall(r'^#include "(.+/.+)"', source.read_text(encoding="utf-8"), re.MULTILINE):
            if (other := header.rpartition("/")[0]) != folder:
                includes.setdefault(folder, {}).setdefault(other, f"{name} includes {header}")
    return includes


def find_cycle(includes: Includes) -> list[str]:
    """The lines that make one cycle; empty if there is none."""
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as error:
        return [includes[user][used] for used, user in pairwise(error.args[1])]
    return []


def main() -> int:
    cycle = find_cycle(read_includes(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT))
    if cycle:
        print("folders include each other:", *cycle, sep="\n  ")
    return 1 if cycle else 0


if __name__ == "__main__":
    raise SystemExit(main())
