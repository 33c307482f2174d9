"""Writes a decoder for each common opcode, from the steps of shader_val/checks/pass/usual_forms.h.

It has the opcode's facts and its check as constants, so the compiler fuses them into straight code.
"""

from generate_grammar import ID_KINDS, OWN_DECODER_LIMIT, WORD_KINDS, Tables
from spirv_grammar import Entry, Grammars, first_operand_word

KERNEL_CAPABILITIES = {
    "Kernel",
    "Addresses",
    "Pipes",
    "PipeStorage",
    "DeviceEnqueue",
    "Groups",
    "SubgroupDispatch",
    "NamedBarrier",
    "LiteralSampler",
}
WHOLE_STEPS = {
    "LiteralString": "take_string(&form)",
    "LiteralContextDependentNumber": "take_number(&form)",
    **{kind: "take_literal(&form)" for kind in WORD_KINDS},
    **{kind: "take_middle_id(&form)" for kind in ID_KINDS},
}


def operands_after_plain_ones(instruction: Entry) -> list[Entry]:
    """Those that follow the ids and then the one-word literals; see OpcodeInfo."""
    operands: list[Entry] = instruction.get("operands", [])[first_operand_word(instruction) - 1 :]
    for kinds in (ID_KINDS, WORD_KINDS):
        while operands and operands[0]["kind"] in kinds:
            operands = operands[1:]
    return operands


def steps(tables: Tables, operands: list[Entry], has_middle_id: bool = False) -> str:
    """A condition that takes the rest of the instruction, in as many forms as it can."""
    if not operands:
        return "is_at_end(&form)"
    kind, quantifier, rest = operands[0]["kind"], operands[0].get("quantifier"), operands[1:]
    is_enumerant = "enumerants" in tables.kinds[kind]
    if all(operand["kind"] in ID_KINDS for operand in operands):
        least = sum("quantifier" not in operand for operand in operands)
        most = "UINT32_MAX" if operands[-1].get("quantifier") == "*" else len(operands)
        return f"take_last_ids(&form, {least}, {most})"
    if kind == "LiteralExtInstInteger":
        return "take_extended_instruction(&form)"
    if kind == "PairIdRefIdRef":
        return "take_id_pairs(&form)"
    if is_enumerant and not rest:
        step = f"take_last_enumerant(&form, OPERAND_{kind})"
    elif is_enumerant:
        step = f"take_enumerant(&form, OPERAND_{kind}) && {steps(tables, rest, has_middle_id)}"
    elif kind in WHOLE_STEPS and not (has_middle_id and kind in ID_KINDS):
        step = f"{WHOLE_STEPS[kind]} && {steps(tables, rest, has_middle_id or kind in ID_KINDS)}"
    else:
        step = "false"
    return f"(is_at_end(&form) || ({step}))" if quantifier else step


def decoder_source(tables: Tables, instruction: Entry, check: str) -> str:
    """Its functions, with NAME for the decoder's name."""
    info = tables.opcode_row(instruction).rstrip(",")
    # Inside a block only the facts and the check differ, so many opcodes share a decoder.
    number = "instruction->opcode" if "SECTION_BLOCK" in info else f"{instruction['opcode']}"

    def function(name: str, condition: str, otherwise: str) -> str:
        return (
            f"static NOINLINE bool {name}(Module *m, Instruction *instruction) {{\n"
            f"    static const OpcodeInfo info = {info};\n"
            "    UsualForm form = start_form(m, instruction, &info);\n"
            f"    if (UNLIKELY(!({condition}))) return {otherwise}(m, instruction);\n"
            f"    return finish_form(&form, (Opcode){{{number}, &info, {check}}});\n}}\n"
        )

    rest = operands_after_plain_ones(instruction)
    plain = "is_plain(&form) && has_usual_head(&form)"
    longer = f"!is_plain(&form) && has_usual_head(&form) && {steps(tables, rest)}"
    if not rest:
        return function("NAME", plain, "decode_by_grammar")
    if "quantifier" not in rest[0]:
        return function("NAME", longer, "decode_by_grammar")
    return function("NAME_longer", longer, "decode_by_grammar") + function("NAME", plain, "NAME_longer")


def decoder_lines(grammars: Grammars, checks: dict[int, str]) -> list[str]:
    """`checks` has each opcode's OpcodeCheck."""
    tables = Tables(grammars)
    tables.source()  # numbers the requirements
    names: dict[str, str] = {}
    decoders = ["decode_rare_opcode"] * OWN_DECODER_LIMIT
    for instruction in grammars.core["instructions"]:
        capabilities = set(instruction.get("capabilities", []))
        if instruction["opcode"] < OWN_DECODER_LIMIT and not (
            capabilities and capabilities <= KERNEL_CAPABILITIES
        ):
            source = decoder_source(tables, instruction, checks[instruction["opcode"]])
            decoders[instruction["opcode"]] = names.setdefault(source, f"decode_as_{instruction['opname']}")
    return [
        '#include "shader_val/checks/pass/usual_forms.h"',
        *(
            source.replace("NAME(", f"{name}(").replace("NAME_longer", f"{name}_longer")
            for source, name in names.items()
        ),
        f"OpcodeDecoder *const opcode_decoders[OWN_DECODER_LIMIT] = {{{', '.join(decoders)}}};",
    ]
