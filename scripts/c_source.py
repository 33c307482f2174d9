"""What the generators share for writing C."""

import json
from collections.abc import Iterable
from pathlib import Path


def c_string(text: str | None) -> str:
    return json.dumps(text) if text else "NULL"


def write_source(path: Path, lines: Iterable[str]) -> None:
    """An unchanged file keeps its time stamp, so that nothing is compiled again."""
    guard = ["#pragma once"] if path.suffix == ".h" else []
    text = "\n".join(["// Generated; do not edit.", *guard, *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
