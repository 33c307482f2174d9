"""Turns the `.signatures` tables into one check for each opcode. docs/adding-a-rule.md has the format."""

import argparse
import fnmatch
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from c_source import c_string, write_source
from opcode_decoders import decoder_lines
from signature_terms import Constraint, read_constraint
from spirv_grammar import INSTRUCTION_SETS, Entry, Grammars, first_operand_word, operand_kinds

CORE = "core"
EXTENDED_FIRST_WORD = 5
ID_KINDS = ("IdRef", "IdScope", "IdMemorySemantics")
HOOK = "bool {}(Module *m, const Instruction *instruction)"
OPERAND_HOOK = "bool {}(Module *m, const Instruction *instruction, uint32_t word)"
FINAL_HOOK = "void {}(Module *m)"


@dataclass
class Opcode:
    entry: Entry
    first_word: int
    statements: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    expected_flags: list[str] = field(default_factory=list)
    is_covered: bool = False
    is_lacking: bool = False  # from the headers at hand
    later_words: tuple[int, ...] = ()  # of operands that older headers lack
    strict: "Opcode | None" = None  # holds the rows that spirv-val does not enforce

    def operands(self) -> list[Entry]:
        operands: list[Entry] = self.entry.get("operands", [])[first_operand_word(self.entry) - 1 :]
        return operands


def opcodes_by_name(grammars: Grammars, kind: str) -> dict[str, Opcode]:
    opcodes, is_core = {}, kind == "Op"
    for entry in grammars.tokens[kind]:
        opcode = Opcode(entry, first_operand_word(entry) if is_core else EXTENDED_FIRST_WORD)
        for name in (entry["opname"], *entry.get("aliases", [])):
            opcodes[name.removeprefix("Op")] = opcode
    for token in grammars.known.later:
        if token.kind == kind:
            opcode = opcodes.setdefault(token.name, Opcode({}, 0, is_lacking=True))
            opcode.later_words = tuple(token.operand_words.values())
    return opcodes


def opcodes_matching(opcodes: dict[str, Opcode], patterns: str) -> list[Opcode]:
    """A pattern that matches nothing is a KeyError."""
    names = [name for pattern in patterns.split() for name in fnmatch.filter(opcodes, pattern) or [pattern]]
    return list({id(opcodes[name]): opcodes[name] for name in names}.values())


def operand_statements(constraint: Constraint, word: str) -> list[str]:
    statements = []
    if constraint.conditions:
        declared = f"declared_type(m, instruction->words[{word}])"
        found = declared if constraint.is_type else f"operand_type(m, instruction, {word})"
        arguments = f"{word}, {c_string(constraint.wording())}, {constraint.related}"
        test = " && ".join(constraint.conditions)
        statements.append(
            f"{{ const Type *type = {found};"
            f" if (UNLIKELY(!({test}))) return fail_operand_type(m, instruction, {arguments}); }}"
        )
    calls = [f"require_{constraint.constancy}_operand"] * bool(constraint.constancy) + constraint.hooks
    return statements + [f"if (UNLIKELY(!{call}(m, instruction, {word}))) return false;" for call in calls]


class Tables:
    def __init__(self, grammars: Grammars) -> None:
        self.sets = {symbol: opcodes_by_name(grammars, symbol) for symbol in grammars.sets}
        self.sets[CORE] = opcodes_by_name(grammars, "Op")
        self.one_word_kinds = {*ID_KINDS, "LiteralInteger", "LiteralFloat"} | {
            kind["kind"]
            for grammar in (grammars.core, *grammars.sets.values())
            for kind in grammar.get("operand_kinds", [])
            if "enumerants" in kind and not any("parameters" in value for value in kind["enumerants"])
        }
        self.prototypes: dict[Path, dict[str, None]] = defaultdict(dict)
        self.watches: list[tuple[str, str]] = []
        self.final_hooks: list[str] = []
        self.functions: dict[str, str] = {}

    def id_operand(self, opcode: Opcode, index: int) -> Entry:
        """The operand at that index, which must be an id at a fixed word."""
        operands = opcode.operands()
        if index >= len(operands) and operands and operands[-1].get("quantifier") == "*":
            operands += [operands[-1]] * (index + 1 - len(operands))
        if index >= len(operands) or operands[index]["kind"] not in ID_KINDS:
            raise ValueError(f"operand {index + 1} of {opcode.entry['opname']} is not an id")
        if any(operand["kind"] not in self.one_word_kinds for operand in operands[:index]):
            raise ValueError(f"operand {index + 1} of {opcode.entry['opname']} is not at a fixed word")
        return operands[index]

    def constraint(self, opcode: Opcode, terms: list[str]) -> Constraint:
        names = [operand.get("name", "").split(",")[0].strip("'") for operand in opcode.operands()]
        constraint = read_constraint(terms, names, opcode.first_word)
        if any("quantifier" in self.id_operand(opcode, index) for index in constraint.referenced_operands):
            raise ValueError("an optional operand cannot be referred to")
        return constraint

    def add_result(self, opcode: Opcode, terms: list[str]) -> None:
        constraint = self.constraint(opcode, terms)
        if opcode.first_word != EXTENDED_FIRST_WORD and "IdResultType" not in operand_kinds(opcode.entry):
            raise ValueError(f"{opcode.entry['opname']} has no result type")
        if constraint.conditions:
            arguments = f"{c_string(constraint.wording())}, {constraint.related}"
            test = " && ".join(constraint.conditions)
            opcode.statements.append(
                f"{{ const Type *type = instruction->type; if (UNLIKELY(!({test})))"
                f" return fail_result_type(m, instruction, {arguments}); }}"
            )
        opcode.statements += [f"if (!{hook}(m, instruction, 1)) return false;" for hook in constraint.hooks]

    def add_operand(self, opcode: Opcode, index: int, terms: list[str]) -> None:
        constraint = self.constraint(opcode, [term for term in terms if term != "..."])
        word = opcode.first_word + index
        repeats = "..." in terms
        statements = " ".join(operand_statements(constraint, "word" if repeats else str(word)))
        if not statements or (word in opcode.later_words and index >= len(opcode.operands())):
            return
        operand = self.id_operand(opcode, index)
        if repeats:
            for later in range(index, len(opcode.operands())):
                self.id_operand(opcode, later)
            statements = f"for (uint32_t word = {word}; word < instruction->count; word++) {{ {statements} }}"
        elif "quantifier" in operand:
            statements = f"if (instruction->count > {word}) {{ {statements} }}"
        opcode.statements.append(statements)

    def add_row(self, opcode: Opcode, text: str, table: Path) -> None:
        opcode.is_covered = True
        if re.match(r"waive \S", text):
            return
        prototypes = [OPERAND_HOOK.format(hook) for hook in re.findall(r"@(\w+)", text)]
        prototypes += [HOOK.format(hook) for hook in text.partition(";")[2].split()]
        self.prototypes[table].update(dict.fromkeys(prototypes))
        if opcode.is_lacking:
            return
        if text.startswith("strict "):
            opcode.strict = opcode.strict or Opcode(
                opcode.entry, opcode.first_word, later_words=opcode.later_words
            )
            opcode, text = opcode.strict, text.removeprefix("strict ")
        signature, _, hooks = text.partition(";")
        result, _, operands = signature.partition("<-")
        if result.split() not in ([], ["_"]):
            self.add_result(opcode, result.split())
        for index, operand in enumerate(operands.split(",")):
            self.add_operand(opcode, index, operand.replace("...", " ... ").split())
        opcode.hooks += hooks.split()

    def add_line(self, head: str, text: str, sets: list[dict[str, Opcode]], table: Path) -> None:
        keyword, _, flag = head.partition(" ")
        if keyword == "finally":
            self.final_hooks += text.split()
            self.prototypes[table].update({FINAL_HOOK.format(hook): None for hook in text.split()})
        elif keyword == "watch":
            self.watches.append((f"ID_{flag}", text))
            self.prototypes[table][HOOK.format(text)] = None
        elif keyword == "expects":
            for opcode in opcodes_matching(self.sets[CORE], text):
                opcode.expected_flags.append(f"ID_{flag}")
        else:
            for opcodes in sets:
                for opcode in opcodes_matching(opcodes, head):
                    self.add_row(opcode, text, table)

    def read(self, table: Path) -> None:
        lines = [line for line in table.read_text().splitlines() if line.strip() and line.lstrip()[0] != "#"]
        sets, aliases = [self.sets[CORE]], dict[str, str]()
        for row in re.sub(r"\n\s+", " ", "\n".join(lines)).splitlines():
            head, _, text = row.partition("=" if row.startswith("let ") else ":")
            text = "".join(aliases.get(piece, piece) for piece in re.split(r"([\s,;]+|\.\.\.)", text)).strip()
            try:
                if row.startswith("["):
                    sets = [self.sets[name] for name in row.strip("[] ").split()]
                elif row.startswith("let "):
                    aliases[head.split()[1]] = text
                else:
                    self.add_line(head, text, sets, table)
            except (KeyError, IndexError, ValueError) as error:
                raise SystemExit(f"{table}: {error!r} in: {row}") from error

    def function(self, opcode: Opcode) -> str:
        if not opcode.statements and not opcode.strict and len(opcode.hooks) < 2:
            return opcode.hooks[0] if opcode.hooks else "NULL"
        calls = [f"{hook}(m, instruction)" for hook in opcode.hooks]
        if opcode.strict:
            calls.append(f"run_strict_rows(m, instruction, {self.function(opcode.strict)})")
        body = "\n    ".join([*opcode.statements, f"return {' && '.join(calls) or 'true'};"])
        return self.functions.setdefault(body, f"check_as_{opcode.entry['opname']}_{len(self.functions)}")

    def distinct_opcodes(self, set_name: str) -> list[Opcode]:
        present = (opcode for opcode in self.sets[set_name].values() if not opcode.is_lacking)
        return list({opcode.entry["opcode"]: opcode for opcode in present}.values())

    def uncovered(self) -> list[str]:
        opcodes = [*self.sets[CORE].items(), *self.sets["GLSL"].items()]
        return [name for name, opcode in opcodes if not opcode.is_covered]

    def source(self, grammars: Grammars, tables: list[Path]) -> list[str]:
        watched = " | ".join(flag for flag, _ in self.watches) or "0"
        lines = ["const OpcodeCheck opcode_checks[OPCODE_COUNT] = {{0},"]
        core_checks = {}
        for opcode in self.distinct_opcodes(CORE):
            expected = " | ".join(opcode.expected_flags) or "0"
            core_checks[opcode.entry["opcode"]] = f"{{{self.function(opcode)}, WATCHED & ~({expected})}}"
        lines += [f"{check}," for check in core_checks.values()]
        lines.append("};\nconst ExtendedChecks extended_checks[SET_COUNT] = {")
        for entry in INSTRUCTION_SETS:
            checks = {
                each.entry["opcode"]: self.function(each) for each in self.distinct_opcodes(entry.symbol)
            }
            rows = ", ".join(f"[{number}] = {check}" for number, check in checks.items())
            if checks:
                lines.append(f"[SET_{entry.symbol}] = {{(Hook *const[]){{{rows}}}, {max(checks) + 1}}},")
        lines.append("};\nbool run_watches(Module *m, const Instruction *instruction, uint32_t flags) {")
        lines += [
            f"if (flags & {flag} && !{hook}(m, instruction)) return false;" for flag, hook in self.watches
        ]
        lines += ["return true;\n}\nvoid run_final_hooks(Module *m) {"]
        lines += [*(f"{hook}(m);" for hook in self.final_hooks), "}"]
        includes = [f'#include "{table.stem}_hooks.h"' for table in tables]
        functions = [
            f"static {HOOK.format(name)} {{\n    {body}\n}}" for body, name in self.functions.items()
        ]
        return [
            '#include "shader_val/checks/dispatch.h"',
            *includes,
            f"#define WATCHED ({watched})",
            *functions,
            *lines,
            *decoder_lines(grammars, core_checks),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("grammars", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    arguments = parser.parse_args()
    grammars = Grammars(arguments.grammars)
    tables = Tables(grammars)
    for table in arguments.tables:
        tables.read(table)
        prototypes = [f"{prototype};" for prototype in tables.prototypes[table]]
        header = ['#include "shader_val/checks/checks.h"', *prototypes]
        write_source(arguments.output / f"{table.stem}_hooks.h", header)
    if uncovered := tables.uncovered():
        raise SystemExit(f"no signature, hook or waiver for: {' '.join(uncovered)}")
    write_source(arguments.output / "signatures.c", tables.source(grammars, arguments.tables))


if __name__ == "__main__":
    main()
