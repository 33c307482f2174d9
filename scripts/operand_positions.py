"""Names the word at which each operand stands, such as `OpTypeImage_Dim`, in the grammar's own words."""

import re
from collections.abc import Iterator

from spirv_grammar import Entry

EXTENDED_FIRST_WORD = 5
MODE_FIRST_WORD = 3
ONE_WORD_LITERALS = ("LiteralInteger", "LiteralFloat", "LiteralExtInstInteger")


def operand_label(operand: Entry) -> str:
    """'Member 0 type, member 1 type, ...' gives Member0Type. One with no name is called by its kind."""
    name = str(operand.get("name", operand["kind"])).split(",")[0].split("\n")[0]
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))


def is_one_word(kind: Entry) -> bool:
    if "enumerants" in kind:
        return not any("parameters" in enumerant for enumerant in kind["enumerants"])
    return kind["category"] == "Id" or kind["kind"] in ONE_WORD_LITERALS


def positions(owner: str, operands: list[Entry], first: int, kinds: dict[str, Entry]) -> dict[str, int]:
    """Up to the first operand whose length varies, as nothing after it has a fixed word."""
    named: dict[str, int] = {}
    for word, operand in enumerate(operands, first):
        if operand["kind"] not in ("IdResultType", "IdResult"):
            named.setdefault(f"{owner}_{operand_label(operand)}", word)
        if operand.get("quantifier") == "*" or not is_one_word(kinds[operand["kind"]]):
            break
    return named


def all_positions(core: Entry, sets: dict[str, Entry]) -> Iterator[dict[str, int]]:
    """Of each opcode under each of its names, each extended instruction and each execution mode."""
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    for entry in core["instructions"]:
        for name in (entry["opname"], *entry.get("aliases", [])):
            yield positions(name, entry.get("operands", []), 1, kinds)
    for symbol, grammar in sets.items():
        in_reach = kinds | {kind["kind"]: kind for kind in grammar.get("operand_kinds", [])}
        for entry in grammar["instructions"]:
            owner = f"{symbol}_{entry['opname']}"
            yield positions(owner, entry.get("operands", []), EXTENDED_FIRST_WORD, in_reach)
    for mode in kinds["ExecutionMode"]["enumerants"]:
        yield positions(f"Mode{mode['enumerant']}", mode.get("parameters", []), MODE_FIRST_WORD, kinds)


def position_lines(core: Entry, sets: dict[str, Entry]) -> list[str]:
    """With the numbers of the extended instructions, whose own headers differ from one SDK to the next."""
    rows = (
        ", ".join(f"{name} = {word}" for name, word in each.items()) for each in all_positions(core, sets)
    )
    numbers = (
        f"    {symbol}_{entry['opname']} = {entry['opcode']},"
        for symbol, grammar in sets.items()
        for entry in grammar["instructions"]
    )
    return ["enum {", *(f"    {row}," for row in rows if row), "};", "enum {", *numbers, "};"]
