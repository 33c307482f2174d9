"""Reads `.rules` tables. The format is described in docs/adding-a-rule.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KINDS = ("error", "strict", "portability", "warning", "opt-in", "performance", "info", "unchecked")
KINDS_WITH_FIX = ("warning", "opt-in", "performance")
KINDS_WITH_SECTION = ("error", "strict", "portability")
# A document, and the title of a section unless all of the document is meant.
TITLE = r": \w[\w ,-]*"
SECTION = rf"(SPIR-V|Vulkan|Tenon){TITLE}|(WGSL|GLSL\.std\.450|NonSemantic\.[\w.]+|SPV_[A-Z]+_\w+)({TITLE})?"


@dataclass(frozen=True)
class Rule:
    name: str
    kind: str
    vuids: tuple[str, ...]
    sections: tuple[str, ...]
    explanation: str
    fix: str
    table: Path


def read_row(row: str, table: Path) -> Rule:
    cells = [" ".join(cell.split()) for cell in row.split("|")]
    if len(cells) not in (4, 5) or cells[1] not in KINDS or not re.fullmatch(r"[a-z0-9-]+", cells[0]):
        raise SystemExit(f"{table}: expected 'name | kind | VUIDs @ section | explanation [| fix]' in: {row}")
    name, kind, sources, explanation, fix = [*cells, ""][:5]
    if kind in KINDS_WITH_FIX and not fix:
        raise SystemExit(f"{table}: {name} must say how to fix it")
    numbered, _, titled = sources.partition("@")
    sections = tuple(section.strip() for section in titled.split(";") if section)
    needs_section = kind in KINDS_WITH_SECTION and table.resolve().is_relative_to(ROOT / "shader_val")
    if (needs_section and not sections) or not all(re.fullmatch(SECTION, section) for section in sections):
        raise SystemExit(f"{table}: {name} must name its section, as in '@ SPIR-V: Universal Limits'")
    vuids = tuple(f"VUID-{vuid}" for vuid in numbered.split())
    return Rule(name, kind, vuids, sections, explanation, fix, table)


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
    folders = ("shader_val", "interface_match", "layer", "cli")
    return read_tables(table for folder in folders for table in (ROOT / folder).rglob("*.rules"))
