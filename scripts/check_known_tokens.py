"""Fails if the SPIR-V headers have a token or an instruction set that Tenon's rules do not account for."""

import argparse
from pathlib import Path

from header_differences import operand_owner
from known_tokens import TABLE
from operand_positions import all_positions
from spirv_grammar import Grammars, token_names, token_number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammars", type=Path)
    grammars = Grammars(parser.parse_args().grammars)
    faults = [f"{kind} {name} ({token_number(token)}) is missing" for kind, name, token in grammars.unknown]
    faults += [f"the set of {path.name} is missing" for path in grammars.unknown_sets]
    words = {
        name: word for each in all_positions(grammars.core, grammars.sets) for name, word in each.items()
    }
    for later in grammars.known.later:
        for token in grammars.tokens.get(later.kind, []):
            if (later.name in token_names([token])) != (
                grammars.listed_number(later.kind, token) == later.number
            ):
                faults.append(f"{later.kind} {later.name} has another name or number in the headers")
        for label, word in later.operand_words.items():
            if words.get(f"{operand_owner(later.kind, later.name)}_{label}", word) != word:
                faults.append(f"{label} of {later.name} is at another word in the headers")
    if faults:
        raise SystemExit("\n".join(f"{TABLE.name}: {fault}" for fault in faults))


if __name__ == "__main__":
    main()
