"""Fails on source that this compiler accepts but that stops MSVC, Windows, Android or macOS."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PRODUCT = ("base", "shader_val", "interface_match", "layer", "cli", "library")
STANDARD_HEADERS = (
    "assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|signal|stdalign|stdarg|stdatomic|stdbool|"
    "stddef|stdint|stdio|stdlib|string|time"
)
WINDOWS_MACROS = (
    "interface|near|far|small|hyper|pascal|cdecl|IN|OUT|NEAR|FAR|CONST|VOID|OPTIONAL|ERROR|DELETE|IGNORE|"
    "INFINITE|ABSOLUTE|RELATIVE|OPAQUE|TRANSPARENT|CALLBACK|PURE|THIS"
)
SYSTEM_FILES = r"base/os_.*"


class Ban(NamedTuple):
    pattern: str
    advice: str
    allowed_in: str = "^$"


BANS = (
    Ban(r"__builtin_\w+|__attribute__|__declspec|__typeof__", "use base/compiler.h or base/bits.h",
        r"base/(compiler|bits|os_\w+)\.[ch]"),
    Ban(r"\bstrn?casecmp\b", "use base/letter_case.h", r"base/letter_case\.h"),
    Ban(rf"#include <(?!(?:{STANDARD_HEADERS}|xxhash)\.h|tenon/|vulkan/|spirv/|sanitizer/).*>",
        "not ISO C; call the system through base/os.h", rf"{SYSTEM_FILES}|base/(bits|letter_case)\.h"),
    Ban(r"\b(?:strn?dup|strtok_r|getline|memmem|ssize_t|fileno|max_align_t)(?=[ ()])", "MSVC lacks it",
        SYSTEM_FILES),
    Ban(r"\b(?:fopen|getenv|remove|rename)\(", "Windows would not read this as UTF-8; use base/os.h",
        SYSTEM_FILES),
    Ban(r"\[static\b", "MSVC lacks it"),
    Ban(rf"\b(?:{WINDOWS_MACROS})\b(?!/|\.h)", "the Windows headers define this name", SYSTEM_FILES),
)  # fmt: skip

COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
LOCK_CALL = re.compile(r"\bos_(un)?lock(_shared)?\((.*?)\);")


def find_mismatched_unlocks(code: str) -> Iterator[tuple[int, str]]:
    """POSIX has one unlock call for both modes, so no test on Linux shows the wrong one."""
    modes: dict[str, str] = {}
    for call in LOCK_CALL.finditer(code):
        is_unlock, mode, lock = call.groups("")
        if not is_unlock:
            modes[lock] = mode
        elif modes.get(lock, mode) != mode:
            yield call.start(), f"this lock is released with os_unlock{modes[lock]}"


def find_faults(name: str, code: str) -> Iterator[tuple[int, str]]:
    for ban in BANS:
        if not re.fullmatch(ban.allowed_in, name):
            for found in re.finditer(ban.pattern, code):
                yield found.start(), f"`{found[0]}`: {ban.advice}"
    if not re.fullmatch(SYSTEM_FILES, name):
        yield from find_mismatched_unlocks(code)


def main() -> int:
    status = 0
    for path in sorted(path for folder in PRODUCT for path in (ROOT / folder).rglob("*.[ch]")):
        name = path.relative_to(ROOT).as_posix()
        code = COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n"), path.read_text("utf-8"))
        for offset, fault in find_faults(name, code):
            line = code.count("\n", 0, offset) + 1
            print(f"{name}:{line}: {fault}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
