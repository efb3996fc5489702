"""Right and wrong answers from a statistics textbook's range, put to `grader` and its peers.

`pairs.jsonl` has one right and one wrong answer for each reference. The pairs were written from the
documented notation, without sight of the grammar. They are model-labelled, and `check_labels`
tests each label against mpmath transcriptions of both sides, which a model also wrote.
"""

import json
from pathlib import Path
from typing import Any

PAIRS = Path(__file__).with_name("pairs.jsonl")

Pair = dict[str, Any]


def load_pairs(path: Path = PAIRS) -> list[Pair]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
