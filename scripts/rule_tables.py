"""Reads `.rules` tables. The format is described in docs/adding-a-rule.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

KINDS = ("error", "strict", "portability", "warning", "opt-in", "performance", "info", "unchecked")
KINDS_WITH_FIX = ("warning", "opt-in", "performance")


@dataclass(frozen=True)
class Rule:
    name: str
    kind: str
    vuids: tuple[str, ...]
    explanation: str
    fix: str
    table: Path


def read_row(row: str, table: Path) -> Rule:
    cells = [" ".join(cell.split()) for cell in row.split("|")]
    if len(cells) not in (4, 5) or cells[1] not in KINDS or not re.fullmatch(r"[a-z0-9-]+", cells[0]):
        raise SystemExit(f"{table}: expected 'name | kind | VUIDs | explanation [| fix]' in: {row}")
    name, kind, vuids, explanation, fix = [*cells, ""][:5]
    if kind in KINDS_WITH_FIX and not fix:
        raise SystemExit(f"{table}: {name} must say how to fix it")
    return Rule(name, kind, tuple(f"VUID-{vuid}" for vuid in vuids.split()), explanation, fix, table)


def table_rows(table: Path) -> list[str]:
    """Without comments, and with indented lines joined to the row above."""
    lines = [line for line in table.read_text().splitlines() if line.strip() and not line.startswith("#")]
    return re.sub(r"\n\s+", " ", "\n".join(lines)).splitlines()


def read_table(table: Path) -> list[Rule]:
    return [read_row(row, table) for row in table_rows(table)]


def read_tables(tables: Iterable[Path]) -> list[Rule]:
    rules: dict[str, Rule] = {}
    for rule in (rule for table in sorted(tables) for rule in read_table(table)):
        if rules.setdefault(rule.name, rule) is not rule:
            raise SystemExit(f"{rule.table}: {rule.name} is declared in {rules[rule.name].table} too")
    return list(rules.values())


def project_rules() -> list[Rule]:
    root = Path(__file__).resolve().parent.parent
    folders = ("shader_val", "interface_match", "layer", "cli")
    return read_tables(table for folder in folders for table in (root / folder).rglob("*.rules"))
