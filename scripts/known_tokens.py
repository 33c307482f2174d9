"""Reads shader_val/grammar/known_tokens.txt: the SPIR-V tokens that the rules take into account."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from rule_tables import table_rows

TABLE = Path(__file__).resolve().parent.parent / "shader_val/grammar/known_tokens.txt"


@dataclass(frozen=True)
class LaterToken:
    """One that the oldest supported headers lack, or whose operands they lack."""

    kind: str  # "Op", a kind of operand, or the symbol of an extended instruction set
    name: str
    number: int
    operand_words: dict[str, int]


@dataclass
class KnownTokens:
    numbers: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    later: list[LaterToken] = field(default_factory=list)
    later_extensions: list[str] = field(default_factory=list)


def read_known_tokens() -> KnownTokens:
    known = KnownTokens()
    for row in table_rows(TABLE):
        head, _, text = row.partition(":")
        kind, _, name = head.partition(" ")
        if kind == "extensions":
            known.later_extensions += text.split()
        elif name:
            number, *operands = text.split()
            words = {label: int(word) for label, word in (operand.split("=") for operand in operands)}
            known.later.append(LaterToken(kind, name, int(number), words))
            known.numbers[kind].add(int(number))
        else:
            for span in text.split():
                first, _, last = span.partition("-")
                known.numbers[kind].update(range(int(first), int(last or first) + 1))
    return known
