"""Turns `.rules` tables into C: a header for each table and their definitions, or the catalog of all."""

import argparse
from pathlib import Path

from c_source import c_string, write_source
from rule_tables import Rule, read_tables

INCLUDE = '#include "base/rule.h"'


def symbol(rule: Rule) -> str:
    return "rule_" + rule.name.replace("-", "_")


def initializer(rule: Rule) -> str:
    vuids = f"(const char *const[]){{{', '.join(map(c_string, rule.vuids))}}}" if rule.vuids else "NULL"
    fields = {
        "name": c_string(rule.name),
        "own_id": c_string(f"TENON-{rule.name}"),
        "kind": "RULE_" + rule.kind.upper().replace("-", "_"),
        "vuid_count": len(rule.vuids),
        "vuids": vuids,
        "explanation": c_string(rule.explanation),
        "fix": c_string(rule.fix),
        "section": c_string("; ".join(rule.sections)),
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--catalog", action="store_true")
    parser.add_argument("--definitions", help="name of the C file that defines the rules")
    parser.add_argument("tables", nargs="+", type=Path)
    arguments = parser.parse_args()
    rules = read_tables(arguments.tables)
    if arguments.catalog:
        rows = [f"    {initializer(rule)}," for rule in sorted(rules, key=lambda rule: rule.name)]
        count = "const size_t rule_catalog_count = COUNT_OF(rule_catalog);"
        lines = [INCLUDE, "const Rule rule_catalog[] = {", *rows, "};", count]
        write_source(arguments.output / "rule_catalog.c", lines)
        return
    for table in arguments.tables:
        declarations = [f"extern const Rule {symbol(rule)};" for rule in rules if rule.table == table]
        write_source(arguments.output / f"{table.stem}_rules.h", [INCLUDE, *declarations])
    definitions = [f"const Rule {symbol(rule)} = {initializer(rule)};" for rule in rules]
    write_source(arguments.output / arguments.definitions, [INCLUDE, *definitions])


if __name__ == "__main__":
    main()
