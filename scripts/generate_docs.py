"""Writes the rule reference and the coverage page, or with --check fails if they are stale."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rule_tables import Rule, project_rules, table_rows
from valid_usage import ValidUsage, Vuid, read_valid_usage

SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent
BUILTINS = "Built-ins"
REASONS = ("needs execution", "not tracked", "cannot occur", "not yet")
NOTICE = "<!-- Written by ./dev docs from the rule tables; do not edit. -->"

RULES_INTRODUCTION = """\
`tenon explain NAME` prints an entry of this page, with the specification's text of its VUIDs.
[Coverage](coverage.md) lists the same rules by VUID.

| Kind | Meaning | Reported |
| --- | --- | --- |
| error | breaks the Vulkan or SPIR-V specification | always |
| strict | breaks the specification, but spirv-val accepts it | as a warning; as an error when strict |
| portability | valid Vulkan that WebGPU refuses | as an error, with `--portability` |
| warning | legal, but almost surely a bug | by default |
| opt-in | a warning that correct programs can raise too | when enabled |
| performance | work that has no effect | when enabled |
| info | what Tenon did or left out | by default |

A message's id is its VUID. A rule of the SPIR-V specification that has none takes the VUID that demands
valid code, such as `VUID-VkShaderModuleCreateInfo-pCode-08737`. Any other id is `TENON-` and the rule's name.

To silence a rule, give its name or id to `--ignore` or to the layer's `message_id_filter` setting.
To enable one, give its name, `performance` or `all` to `--enable` or to the `enable_rules` setting."""

COVERAGE_INTRODUCTION = """\
Tenon's scope is the VUIDs of Vulkan {version} about shaders and about how they fit pipelines, layouts, the
device and what is bound; `scripts/scope.txt` defines it. A VUID counts as checked if a [rule](rules.md)
lists it, and the test `every_rule_is_tested` fails unless some test makes the rule fire under that VUID.
`tenon explain VUID` prints the specification's text."""


def escaped(text: str) -> str:
    """Keeps prose from being read as Markdown; code spans stay as they are."""
    return re.sub(r"(`[^`]*`)|([<*\[])", lambda found: found[1] or "\\" + found[2], text)


def table(heads: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    heads = list(heads)
    yield ""
    for row in (heads, ["---"] * len(heads), *rows):
        yield "| " + " | ".join(map(str, row)) + " |"


def short_name(vuid: str) -> str:
    return vuid.removeprefix("VUID-")


def warning_entry(rule: Rule) -> list[str]:
    switch = "Silence" if rule.kind == "warning" else "Enable"
    option, setting = (
        ("ignore", "message_id_filter") if rule.kind == "warning" else ("enable", "enable_rules")
    )
    ids = ", ".join(f"`{name}`" for name in rule.vuids or [f"TENON-{rule.name}"])
    return [
        f"\n### {rule.name}\n",
        f"{escaped(rule.explanation)}\n",
        f"- Id: {ids}",
        *(f"- From: {section}" for section in rule.sections),
        f"- Fix: {escaped(rule.fix)}",
        f"- {switch}: `--{option} {rule.name}`, or `{rule.name}` in `{setting}`",
    ]


def rule_row(rule: Rule) -> list[str]:
    meaning = escaped(f"{rule.explanation} {rule.fix}".strip())
    return [
        f"`{rule.name}`",
        rule.kind,
        meaning,
        "; ".join(rule.sections),
        ", ".join(map(short_name, rule.vuids)),
    ]


def rules_page(rules: list[Rule]) -> list[str]:
    lines = ["# Rules", "", NOTICE, "", RULES_INTRODUCTION]
    titles = {"warning": "Warnings", "opt-in": "Opt-in warnings", "performance": "Performance notes"}
    for kind, title in titles.items():
        if chosen := sorted((rule for rule in rules if rule.kind == kind), key=lambda rule: rule.name):
            lines += [f"\n## {title}", *(line for rule in chosen for line in warning_entry(rule))]
    lines.append("\n## Errors and notices, by the table that declares them")
    by_table = defaultdict(list)
    for rule in rules:
        if rule.kind not in titles:
            by_table[rule.table.relative_to(ROOT).with_suffix("").as_posix()].append(rule_row(rule))
    for name, rows in by_table.items():
        lines += [f"\n### {name}", *table(["Rule", "Kind", "Meaning", "From", "VUIDs"], rows)]
    return lines


def subject_of(vuid: Vuid) -> str:
    return BUILTINS if vuid.page == "chapters/interfaces.html" else vuid.subject


def read_scope(usage: ValidUsage) -> dict[str, list[str]]:
    rows = (row.split("|") for row in table_rows(SCRIPTS / "scope.txt"))
    numbers = {subject.strip(): listed.split() for subject, listed in rows}
    scope: dict[str, list[str]] = {subject: [] for subject in numbers}
    for vuid in usage.vuids.values():
        number = vuid.name.rpartition("-")[2]
        listed = numbers.get(subject_of(vuid), [])
        if number.isdigit() and (listed == ["all"] or number in listed):
            scope[subject_of(vuid)].append(vuid.name)
    return scope


def read_reasons() -> dict[str, str]:
    reasons = {}
    for path in sorted((SCRIPTS / "unchecked").glob("*.tsv")):
        for row in table_rows(path):
            name, _, reason = row.partition("\t")
            if not reason.startswith(REASONS):
                raise SystemExit(f"{path}: expected a VUID, a tab and one of {REASONS} in: {row}")
            reasons[f"VUID-{short_name(name)}"] = reason
    return reasons


def coverage_page(rules: list[Rule], usage: ValidUsage) -> list[str]:
    checkers = defaultdict(list)
    for rule in rules:
        for vuid in rule.vuids:
            checkers[vuid].append(f"`{rule.name}`")
    scope, reasons = read_scope(usage), read_reasons()
    in_scope = [vuid for vuids in scope.values() for vuid in vuids]

    def status(vuid: str) -> str:
        if vuid in checkers:
            return "checked: " + ", ".join(checkers[vuid])
        return escaped(reasons.get(vuid, "not yet")).replace("|", "\\|")

    def tally(title: str, vuids: list[str]) -> list[object]:
        counts = [sum(status(vuid).startswith(word) for vuid in vuids) for word in ("checked", *REASONS)]
        return [title, len(vuids), *counts]

    lines = ["# Coverage", "", NOTICE, "", COVERAGE_INTRODUCTION.format(version=usage.version)]
    totals = [*(tally(subject, vuids) for subject, vuids in scope.items()), tally("**All**", in_scope)]
    lines += table(["Subject", "In scope", "Checked", *map(str.capitalize, REASONS)], totals)
    sections = {**scope, "Checked beyond the scope": sorted(checkers.keys() - set(in_scope))}
    for title, vuids in sections.items():
        if vuids:
            rows = ([short_name(vuid), status(vuid)] for vuid in vuids)
            lines += [f"\n## {title}", *table(["VUID", "Status"], rows)]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("valid_usage", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    rules, usage = project_rules(), read_valid_usage(arguments.valid_usage)
    for name, lines in {"rules.md": rules_page(rules), "coverage.md": coverage_page(rules, usage)}.items():
        path, text = ROOT / "docs" / name, "\n".join([*lines, ""])
        if not arguments.check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            raise SystemExit(f"docs/{name} is stale; run ./dev docs")


if __name__ == "__main__":
    main()
