"""Fails unless the tests have made every rule fire, under each of its VUIDs.

The tests note each finding that they assert in the folder that TENON_FIRED_DIR names, and those of the
cases that need later SPIR-V headers than this build has.
"""

import argparse
import re
from pathlib import Path

from rule_tables import project_rules


def without_command(vuid: str) -> str:
    """All commands that draw have the same rules, under the same numbers."""
    return re.sub(r"vkCmdDraw\w*", "vkCmdDraw", vuid)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fired", type=Path)
    notes = parser.parse_args().fired.iterdir()
    lines = [line for note in notes for line in note.read_text().splitlines()]
    fired = {tuple(without_command(line).split("\t")) for line in lines}
    fired_rules = {name for name, _ in fired}
    rules = project_rules()
    missing = [f"{rule.table.name}: {rule.name}" for rule in rules if rule.name not in fired_rules]
    missing += [
        f"{rule.table.name}: {rule.name} as {vuid}"
        for rule in rules
        for vuid in rule.vuids
        if rule.name in fired_rules
        and not fired
        & {(rule.name, without_command(vuid)), (rule.name, f"skipped-{vuid.rpartition('-')[2]}")}
    ]
    for entry in missing:
        print(f"no test fires {entry}")
    print(f"{len(rules)} rules, {len({vuid for rule in rules for vuid in rule.vuids})} VUIDs")
    return 1 if missing else 0


if __name__ == "__main__":
    raise SystemExit(main())
