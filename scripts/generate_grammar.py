"""Turns the SPIR-V grammars into the tables that shader_val/grammar/grammar.h declares."""

import argparse
import re
from pathlib import Path

from c_source import c_string, write_source
from header_differences import lacking_names, unchecked_token_rows
from operand_positions import position_lines
from spirv_grammar import INSTRUCTION_SETS, Entry, Grammars, first_operand_word, operand_kinds, token_number

# What the grammar does not say about opcodes. The first pattern that matches a name or a class wins.
SECTIONS = (
    ("CAPABILITY", "Op(Conditional)?Capability(INTEL)?"),
    ("EXTENSION", "Op(Conditional)?Extension(INTEL)?"),
    ("IMPORT", "OpExtInstImport"),
    ("MEMORY_MODEL", "OpMemoryModel"),
    ("ADDRESSING_MODE", "OpSamplerImageAddressingModeNV"),
    ("ENTRY_POINT", "Op(Conditional)?EntryPoint(INTEL)?"),
    ("EXECUTION_MODE", "OpExecutionMode(Id)?"),
    ("SOURCE", "OpString|OpSource.*"),
    ("NAME", "Op(Member)?Name"),
    ("PROCESSED", "OpModuleProcessed"),
    ("ANNOTATION", "Annotation|OpAlias.*DeclINTEL"),
    ("GLOBAL", "OpType.*|Op(Spec|Graph)?Constant(?!PipeStorage).*|OpAsm(Target)?INTEL"),
    ("GRAPH", "Graph"),
    ("MERGE", "Op(Loop|Selection)Merge"),
    (
        "TERMINATOR",
        "Op(Branch|BranchConditional|Switch|Kill|Return|ReturnValue|Unreachable|TerminateInvocation"
        "|IgnoreIntersectionKHR|TerminateRayKHR|EmitMeshTasksEXT|AbortKHR)",
    ),
    (
        "VARIES",
        "Op(Variable|UntypedVariableKHR|Undef|PoisonKHR|Line|NoLine|ExtInst|ExtInstWithForwardRefsKHR|Label"
        "|ConstantPipeStorage|Phi|Function|FunctionParameter|FunctionEnd)",
    ),
    ("BLOCK", ".*"),
)
FLAGS = (
    ("DECLARES_TYPE", "OpType(?!ForwardPointer|StructContinued).*"),
    ("DECLARES_CONSTANT", "Op(Spec)?Constant(?!CompositeContinued).*"),
    ("DECLARES_SPEC_CONSTANT", "OpSpecConstant(?!CompositeContinued).*"),
    ("IS_ACCESS_CHAIN", "Op(Untyped)?(InBounds)?(Ptr)?AccessChain(KHR)?|OpRawAccessChainNV"),
    ("KEEPS_ROOT", "Op(Untyped)?(InBounds)?(Ptr)?AccessChain(KHR)?|OpRawAccessChainNV|OpCopyObject"),
    ("IS_ATOMIC", "OpAtomic.*"),
    ("NAMES_LABELS", "Op(Branch|BranchConditional|Switch|LoopMerge|SelectionMerge|Phi)"),
)
ID_KINDS = ("IdRef", "IdScope", "IdMemorySemantics")
WORD_KINDS = ("LiteralInteger", "LiteralFloat")
QUANTITIES = {None: "ONE", "?": "OPTIONAL", "*": "REPEATED"}
# Enumerants below this are found by a table.
SMALL_VALUE_LIMIT = 80
# Opcodes from here on belong to extensions.
OWN_DECODER_LIMIT = 404


def matches(pattern: str, instruction: Entry) -> bool:
    return any(re.fullmatch(pattern, instruction[key]) for key in ("opname", "class"))


def version_word(text: str | None, absent: str) -> str:
    return f"SPIRV_VERSION({text.replace('.', ', ')})" if text and text != "None" else absent


def list_literal(element: str, items: list[str]) -> str:
    return f"(const {element}[]){{{', '.join(items)}}}" if items else "NULL"


def category_of(kind: Entry) -> str:
    name: str = kind["category"]
    return "CATEGORY_" + {"BitEnum": "MASK", "ValueEnum": "ENUM"}.get(name, name.upper())


def plain_shape(instruction: Entry) -> str:
    """Lengths at which the instruction is only ids and then only one-word literals; see OpcodeInfo."""
    start = first_operand_word(instruction)
    operands = instruction.get("operands", [])[start - 1 :]
    least = start + sum("quantifier" not in operand for operand in operands)
    id_end = most = start
    for operand in operands:
        step = 0xFFFF if operand.get("quantifier") == "*" else 1
        if operand["kind"] in ID_KINDS and id_end == most:
            id_end = most = min(most + step, 0xFFFF)
        elif operand["kind"] in WORD_KINDS:
            most = min(most + step, 0xFFFF)
        else:
            break
    return f"{start}, {least}, {most}, {id_end}"


class Tables:
    def __init__(self, grammars: Grammars) -> None:
        self.grammars, self.core, self.extensions = grammars, grammars.core, grammars.extensions
        self.sets = [(entry, grammars.sets[entry.symbol]) for entry in INSTRUCTION_SETS]
        self.kinds = {kind["kind"]: kind for kind in self.core["operand_kinds"]}
        for entry, grammar in self.sets:
            used = {kind for instruction in grammar["instructions"] for kind in operand_kinds(instruction)}
            own = (kind for kind in grammar.get("operand_kinds", []) if kind["kind"] in used)
            self.kinds.update({f"{entry.symbol}_{kind['kind']}": kind for kind in own})
        self.capabilities = sorted(self.kinds["Capability"]["enumerants"], key=token_number)
        self.requirements: dict[str, int] = {}
        self.requirement({})

    def requirement(self, entry: Entry, implies: bool = False) -> int:
        capabilities = [] if implies else [f"CAP_{name}" for name in entry.get("capabilities", [])]
        extensions = [f"EXT_{name[4:]}" for name in entry.get("extensions", [])]
        first = version_word(entry.get("version", "1.0"), "ABSENT")
        last = version_word(entry.get("lastVersion"), "ABSENT")
        lists = ", ".join(list_literal("uint16_t", names) for names in (capabilities, extensions))
        row = f"{{{first}, {last}, {len(capabilities)}, {len(extensions)}, {lists}}}"
        # Opcodes and operands are judged differently, so they share no row.
        row += " /* opcode */" * ("class" in entry and bool(capabilities))
        return self.requirements.setdefault(row, len(self.requirements))

    def operand_rows(self, operands: list[Entry], prefix: str, owner: str) -> list[str]:
        rows = []
        for operand in operands:
            kind = prefix + operand["kind"] if prefix + operand["kind"] in self.kinds else operand["kind"]
            name = re.sub(r"['<>~]", "", operand.get("name", "").split(",")[0].split("\n")[0]).strip(" +")
            name = name or (owner if kind == "IdRef" else operand["kind"])
            quantity = QUANTITIES[operand.get("quantifier")]
            category = category_of(self.kinds[kind])
            rows.append(f"{{OPERAND_{kind}, QUANTITY_{quantity}, {category}, {c_string(name)}}}")
        return rows

    def token(self, name: str, value: int, requirement: int, operands: list[Entry], prefix: str = "") -> str:
        rows = self.operand_rows(operands, prefix, name)
        least = sum("quantifier" not in operand for operand in operands)
        counts = f"{len(rows)}, PARAMETERS_{self.parameters(operands, prefix)}, {least}"
        return f'{{"{name}", {value}u, {requirement}, {counts}, {list_literal("OperandSpec", rows)}}}'

    def parameters(self, operands: list[Entry], prefix: str) -> str:
        kinds = [operand["kind"] for operand in operands]
        is_fixed = all("quantifier" not in operand for operand in operands)
        if is_fixed and all(kind in WORD_KINDS for kind in kinds):
            return "LITERALS"
        if all(kind in ID_KINDS for kind in kinds):
            return "IDS"
        first = self.kinds.get(prefix + kinds[0]) or self.kinds[kinds[0]]
        return "ENUMERANT" if is_fixed and len(kinds) == 1 and first["category"] == "ValueEnum" else "MIXED"

    def kind_row(self, symbol: str, kind: Entry) -> str:
        tokens = [
            self.token(
                enumerant["enumerant"],
                token_number(enumerant),
                self.requirement(enumerant, implies=symbol == "Capability"),
                enumerant.get("parameters", []),
            )
            for enumerant in sorted(kind.get("enumerants", []), key=token_number)
        ]
        values = sorted(map(token_number, kind.get("enumerants", [])))
        places = [
            f"[{value}] = {place}"
            for value, place in {value: place for place, value in enumerate(values, 1)}.items()
            if value < SMALL_VALUE_LIMIT
        ]
        lists = f"{list_literal('Token', tokens)}, {{{', '.join(places) or '0'}}}"
        return f'{{"{kind["kind"]}", {category_of(kind)}, {len(tokens)}, {lists}}},'

    def instruction_token(self, instruction: Entry, prefix: str = "") -> str:
        operands = instruction.get("operands", [])[first_operand_word(instruction) - 1 :]
        requirement = self.requirement(instruction)
        return self.token(instruction["opname"], instruction["opcode"], requirement, operands, prefix)

    def opcode_row(self, instruction: Entry) -> str:
        section = next(name for name, pattern in SECTIONS if matches(pattern, instruction))
        flags = [name for name, pattern in FLAGS if matches(pattern, instruction)]
        flags += ["HAS_TYPE"] * ("IdResultType" in operand_kinds(instruction))
        flags += ["HAS_RESULT"] * ("IdResult" in operand_kinds(instruction))
        mask = " | ".join(f"OPCODE_{flag}" for flag in flags) or "0"
        return f"{{{mask}, {self.requirement(instruction)}, SECTION_{section}, {plain_shape(instruction)}}},"

    def set_rows(self) -> list[str]:
        rows = []
        for entry, grammar in self.sets:
            ordered = sorted(grammar["instructions"], key=lambda instruction: instruction["opcode"])
            tokens = [self.instruction_token(instruction, f"{entry.symbol}_") for instruction in ordered]
            rows.append(f'[SET_{entry.symbol}] = {{"{entry.import_name}", {len(tokens)},')
            rows.append(f"  {list_literal('Token', tokens)}}},")
        return rows

    def source(self) -> list[str]:
        instructions = self.core["instructions"]
        indexes = [f"[{entry['opcode']}] = {index + 1}," for index, entry in enumerate(instructions)]
        implied = [
            list_literal("uint16_t", [f"CAP_{name}" for name in [*entry.get("capabilities", []), "COUNT"]])
            for entry in self.capabilities
        ]
        tables = {
            "uint16_t opcode_indexes[OPCODE_LIMIT]": indexes,
            "OpcodeInfo opcode_infos[]": [
                "{0, 0, SECTION_UNKNOWN, 1, 1},",
                *map(self.opcode_row, instructions),
            ],
            "Token opcode_tokens[]": [
                "{0},",
                *(self.instruction_token(entry) + "," for entry in instructions),
            ],
            "OperandKindInfo operand_kinds[]": [self.kind_row(*item) for item in self.kinds.items()],
            "InstructionSetInfo instruction_sets[SET_COUNT]": self.set_rows(),
            "uint16_t *const implied_capabilities[]": [row + "," for row in implied],
            "char *const extension_names[]": [f'"{name}",' for name in self.extensions],
            "Requirement requirements[]": [row + "," for row in self.requirements],
            "UncheckedToken unchecked_tokens[]": unchecked_token_rows(self.grammars),
        }
        lines = ['#include "shader_val/grammar/grammar.h"']
        for declaration, rows in tables.items():
            lines += [f"const {declaration} = {{", *rows, "};"]
        return lines

    def header(self) -> list[str]:
        capabilities = [f"CAP_{entry['enumerant']}" for entry in self.capabilities] + [
            "CAP_LACKING",
            "CAP_COUNT",
        ]
        capabilities += [
            f"CAP_{alias} = CAP_{entry['enumerant']}"
            for entry in self.capabilities
            for alias in entry.get("aliases", [])
        ]
        sets = [f"SET_{entry.symbol}" for entry in INSTRUCTION_SETS]
        enums = {
            "OperandKind": [f"OPERAND_{symbol}" for symbol in self.kinds] + ["OPERAND_KIND_COUNT"],
            "Capability": capabilities,
            "Extension": [f"EXT_{name[4:]}" for name in self.extensions] + ["EXT_LACKING", "EXT_COUNT"],
            "InstructionSet": ["SET_NONE", *sets, "SET_OTHER_NON_SEMANTIC", "SET_COUNT"],
        }
        lines = []
        for name, members in enums.items():
            lines += [f"typedef enum {name} {{", *(f"    {member}," for member in members), f"}} {name};"]
        instructions = self.core["instructions"]
        limit = max(entry["opcode"] for entry in instructions) + 1
        counts = f"OPCODE_COUNT = {len(instructions) + 1}, REQUIREMENT_COUNT = {len(self.requirements)}"
        lines.append(f"enum {{ OPCODE_LIMIT = {limit}, {counts} }};")
        lines.append(
            f"enum {{ SMALL_VALUE_LIMIT = {SMALL_VALUE_LIMIT}, OWN_DECODER_LIMIT = {OWN_DECODER_LIMIT} }};"
        )
        lines.append(f"enum {{ HEADERS_HAVE_UNKNOWN_SETS = {int(bool(self.grammars.unknown_sets))} }};")
        return [*lines, *lacking_names(self.grammars)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("grammars", type=Path)
    arguments = parser.parse_args()
    grammars = Grammars(arguments.grammars)
    tables = Tables(grammars)
    # The source comes first: writing it collects the requirements that the header counts.
    write_source(arguments.output / "grammar_tables.c", tables.source())
    write_source(arguments.output / "grammar_enums.h", tables.header())
    write_source(arguments.output / "operand_positions.h", position_lines(grammars.core, grammars.sets))


if __name__ == "__main__":
    main()
