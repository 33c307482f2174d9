"""Turns the terms of one result or operand in a `.signatures` row into a C condition and its wording."""

import re
from dataclasses import dataclass, field

NOUNS = {
    "bool": "Boolean",
    "sint": "signed integer",
    "uint": "unsigned integer",
    "int": "integer",
    "float": "float",
    "number": "integer or float",
}
SHAPES = {"": "scalar", "s": "scalar or vector", "_vector": "vector", "_coop_matrix": "cooperative matrix"}
KIND_WORDS = {
    **{stem + end: f"{noun} {shape}" for stem, noun in NOUNS.items() for end, shape in SHAPES.items()},
    "scalars": "scalar or vector",
    "coop_matrix": "cooperative matrix",
    "typed_pointer": "pointer",
}
RELATIONS = {
    "": ("{0} == {1}", "the type of"),
    "count": ("have_equal_count(m, instruction, {0}, {1})", "as many components as"),
    "width": ("{0}->width == {1}->width", "the component width of"),
    "scalar": ("{0}->scalar == {1}->scalar", "the component type of"),
}


@dataclass
class Level:
    """What is asked of one type: the operand's own, or what that points to."""

    noun: str = ""
    width: str = ""
    clauses: list[str] = field(default_factory=list)

    def wording(self) -> str:
        clauses = " and ".join(self.clauses)
        if not self.noun and not self.width:
            return f"a value with {clauses}" if clauses else "anything"
        noun = self.width + (self.noun or "value")
        article = "an" if noun[0] in "aeiouO8" else "a"
        return f"{article} {noun}" + (f" with {clauses}" if clauses else "")


@dataclass
class Constraint:
    conditions: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    constancy: str = ""  # "const" or "fixed"
    is_type: bool = False
    related: str = "NULL"  # the last other type that it is compared with, as C
    referenced_operands: list[int] = field(default_factory=list)
    levels: list[Level] = field(default_factory=lambda: [Level()])

    def wording(self) -> str:
        text = self.levels[0].wording()
        for outer, inner in zip(self.levels, self.levels[1:], strict=False):
            text += (" to " if "pointer" in outer.noun else " of ") + inner.wording()
        return f"the type of {text}" if self.is_type else text


def any_of(expression: str, numbers: str) -> str:
    return "(" + " || ".join(f"{expression} == {number}" for number in numbers.split("|")) + ")"


def add_relation(
    constraint: Constraint, subject: str, term: re.Match[str], names: list[str], first: int
) -> None:
    aspect, source, parts = term[1] or "", term[2], term[3].split(".")[1:]
    if source == "R":
        other, described = "instruction->type", "the result"
    else:
        index = int(source) - 1
        constraint.referenced_operands.append(index)
        other, described = f"operand_type(m, instruction, {first + index})", names[index]
    for part in parts:
        other, described = f"{other}->{part}", f"the {part}s of {described}"
    condition, phrase = RELATIONS[aspect]
    constraint.conditions.append(condition.format(subject, other))
    constraint.levels[-1].clauses.append(f"{phrase} {described}")
    constraint.related = other


def read_constraint(terms: list[str], operand_names: list[str], first_word: int) -> Constraint:
    """The conditions are about a variable called `type`."""
    constraint, subject = Constraint(), "type"
    for term in terms:
        level = constraint.levels[-1]
        if term in ("const", "fixed"):
            constraint.constancy = term
        elif term == "type":
            constraint.is_type = True
            constraint.conditions.append("type != &no_type")
        elif term == "*":
            subject += "->element"
            constraint.levels.append(Level())
        elif term.startswith("@"):
            constraint.hooks.append(term[1:])
        elif re.fullmatch(r"w\d[\d|]*", term):
            constraint.conditions.append(any_of(f"{subject}->width", term[1:]))
            level.width = term[1:].replace("|", "- or ") + "-bit "
        elif re.fullmatch(r"n\d[\d|]*", term):
            constraint.conditions.append(any_of(f"{subject}->count", term[1:]))
            level.clauses.append(term[1:].replace("|", " or ") + " components")
        elif relation := re.fullmatch(
            r"(?:(count|width|scalar)?=|(?=R))(R|\d+)((?:\.scalar|\.element)*)", term
        ):
            add_relation(constraint, subject, relation, operand_names, first_word)
        elif term.startswith("OpType"):
            constraint.conditions.append(f"{subject}->opcode == Spv{term}")
            level.noun = term
        elif re.fullmatch(r"[a-z][a-z_|]*", term):
            kinds = term.split("|")
            constraint.conditions.append(
                f"{subject}->kind & ({' | '.join('KIND_' + k.upper() for k in kinds)})"
            )
            level.noun = ", or ".join(KIND_WORDS.get(kind, kind.replace("_", " ")) for kind in kinds)
        elif term != "_":
            raise ValueError(f"unknown term '{term}'")
    return constraint
