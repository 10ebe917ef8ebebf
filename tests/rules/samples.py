"""The stored records."""

import gzip
import json
from pathlib import Path

GOLDEN = Path(__file__).parent / "data" / "golden-rules-1.json"
"""A whole game under rules version 1, with a deal proof. Never regenerate it."""

CASES = gzip.decompress((GOLDEN.parent / "cases.jsonl.gz").read_bytes())
"""Generated records, one a line, each with the verdict that it must get under "expect"."""


def golden():
    return json.loads(GOLDEN.read_text(encoding="utf-8"))
