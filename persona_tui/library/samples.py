"""The playground's sample messages, each with a written pair of replies that shows what shaping is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from persona_tui.behavior.labels import Guideline


@dataclass(frozen=True)
class Sample:
    message: str
    labels: Mapping[str, str]
    guidelines: Sequence[str]
    unshaped: str
    shaped: str
    """It was written for these labels and guidelines."""

    def was_written_for(self, labels: Mapping[str, str], guidelines: Sequence[Guideline]) -> bool:
        """A persona's own guidelines do not count, since an example is no persona's reply."""
        texts = [guideline.text for guideline in guidelines if not guideline.field]
        return labels == self.labels and texts == list(self.guidelines)


@cache
def samples() -> list[Sample]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return [Sample(**entry) for entry in yaml.safe_load(text)]


def sample_index(messages: Sequence[str]) -> int | None:
    """Return which sample the last message is, if it is one."""
    for index, sample in enumerate(samples()):
        if messages and messages[-1].strip() == sample.message:
            return index
    return None


def sample_with_reply(reply: str) -> Sample | None:
    """Return the sample whose written reply this is, if any."""
    for sample in samples():
        if reply in (sample.unshaped, sample.shaped):
            return sample
    return None
