"""Writes the text of every VUID as C, for `tenon explain`."""

import argparse
from pathlib import Path

from c_source import c_string, write_source
from valid_usage import read_valid_usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("valid_usage", type=Path)
    arguments = parser.parse_args()
    usage = read_valid_usage(arguments.valid_usage)
    # One string needs no relocations, so the other commands start without touching it.
    rows = [c_string(f"{vuid.name}\t{vuid.text}\n") for vuid in usage.vuids.values()]
    version = f"const char vuid_texts_version[] = {c_string(usage.version)};"
    # ISO C promises 4095 bytes; GCC, Clang and Visual Studio 2022 have no limit.
    any_length = ["#ifdef __GNUC__", '#pragma GCC diagnostic ignored "-Woverlength-strings"', "#endif"]
    write_source(
        arguments.output / "vuid_texts.c", [*any_length, version, "const char vuid_texts[] =", *rows, ";"]
    )


if __name__ == "__main__":
    main()
