"""Where the SPIR-V headers at hand differ from the tokens that Tenon knows, as C."""

from operand_positions import all_positions
from spirv_grammar import SET_BY_SYMBOL, Grammars, token_names, token_number


def token_class(kind: str) -> str:
    if kind == "Op":
        return "TOKEN_OPCODE"
    return f"TOKEN_OF_SET + SET_{kind}" if kind in SET_BY_SYMBOL else f"OPERAND_{kind}"


def operand_owner(kind: str, name: str) -> str:
    return {"Op": f"Op{name}", "ExecutionMode": f"Mode{name}"}.get(kind, f"{kind}_{name}")


def lacking_positions(grammars: Grammars) -> dict[str, int]:
    present = {name for each in all_positions(grammars.core, grammars.sets) for name in each}
    listed = {
        f"{operand_owner(token.kind, token.name)}_{label}": word
        for token in grammars.known.later
        for label, word in token.operand_words.items()
    }
    return {name: word for name, word in listed.items() if name not in present}


def lacking_names(grammars: Grammars) -> list[str]:
    """Defines what the code may name and the headers lack. No check is run on an instruction that has one."""
    values: dict[str, object] = {**lacking_positions(grammars)}
    for token in grammars.known.later:
        if token.name in token_names(grammars.tokens.get(token.kind, [])):
            continue
        if token.kind in SET_BY_SYMBOL:
            values[f"{token.kind}_{token.name}"] = token.number
        elif token.kind in grammars.mask_kinds:
            values[f"Spv{token.kind}{token.name}Mask"] = f"{1 << token.number - 1}u"
        else:
            values[f"Spv{token.kind}{token.name}"] = token.number
        if token.kind == "Capability":
            values[f"CAP_{token.name}"] = "CAP_LACKING"
    for name in grammars.known.later_extensions:
        if name not in grammars.extensions:
            values[f"EXT_{name[4:]}"] = "EXT_LACKING"
    return [f"#define {name} {value}" for name, value in values.items()]


def unchecked_token_rows(grammars: Grammars) -> list[str]:
    """The tokens that only one side knows, and the opcodes to which later headers add operands."""
    tokens = [(kind, token_number(token), name) for kind, name, token in grammars.unknown]
    longer = []
    positions = lacking_positions(grammars)
    for token in grammars.known.later:
        if token.name not in token_names(grammars.tokens.get(token.kind, [])):
            value = 1 << token.number - 1 if token.kind in grammars.mask_kinds else token.number
            tokens.append((token.kind, value, token.name))
        elif token.kind == "Op" and any(name.startswith(f"Op{token.name}_") for name in positions):
            longer.append(f'{{TOKEN_LONGER_OPCODE, {token.number}, "{token.name}"}},')
    rows = [
        f'{{{token_class(kind)}, {value}u, "{name}"}},'
        for kind, value, name in tokens
        if kind in grammars.tokens
    ]
    return [*rows, *longer, "{0},"]
