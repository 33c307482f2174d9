"""Reads validusage.json, the Vulkan specification's list of VUIDs."""

import html
import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Vuid:
    name: str
    subject: str
    page: str
    markup: str

    @property
    def text(self) -> str:
        return " ".join(html.unescape(re.sub(r"<[^>]+>", "", self.markup)).split())


@dataclass(frozen=True)
class ValidUsage:
    version: str
    vuids: dict[str, Vuid]


def read_valid_usage(path: Path) -> ValidUsage:
    document = json.loads(path.read_text(encoding="utf-8"))
    vuids = {
        entry["vuid"]: Vuid(entry["vuid"], subject, entry["page"], entry["text"])
        for subject, conditions in document["validation"].items()
        for entries in conditions.values()
        for entry in entries
    }
    return ValidUsage(document["version info"]["api version"], vuids)
