"""Measures the flags of a review, on the model-labelled edits beside this checkout."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.detect import of_stored
from persona_tui.formats.document import Document
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.prose.flag_groups import grouped
from scripts.bench.real_agents import EVALS

HELD_BACK = ("microsoft/hve-core", "AndyElessar/SourceGen", "stolinski/graffiti", "Ashutoshx7/caracal")
"""The projects whose commits were not read while the present design was written."""

_COLUMNS = ("Risky caught", "Harmless flagged", "Only for a key", "Risks", "Most in a file", "In its prose")


class Edit(NamedTuple):
    repo: str
    path: str
    sample: str
    """How it was chosen or made."""
    is_risky: bool
    before: str
    after: str


class Result(NamedTuple):
    edit: Edit
    risks: list[Flag]


def real_commits() -> Iterator[Edit]:
    for line in (EVALS / "commits_dev.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        is_risky = row["label"] == "risky"
        yield Edit(row["repo"], row["path"], row["sample"], is_risky, row["before"], row["after"])


def written_edits() -> Iterator[Edit]:
    folder = EVALS / "edits"
    for line in (folder / "edits_dev.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        before = (folder / row["file"]).read_bytes().decode()
        after = before
        for old, new in row["replace"]:
            after = after.replace(old, new, 1)
        yield Edit(row["repo"], row["path"], row["origin"], row["label"] == "risky", before, after)


def review(edit: Edit) -> Result:
    path = Path("/project") / edit.path
    file_format = of_stored(path, {path.name: edit.before.encode()})
    flags = flags_between(Document(file_format, edit.before), Document(file_format, edit.after))
    return Result(edit, [flag for flag in grouped(flags) if flag.is_risk])


def figures(results: list[Result]) -> list[str]:
    """Return a value for each column."""
    risky = 0
    caught = 0
    flagged = 0
    only_for_a_key = 0
    most_in_prose = 0
    for edit, risks in results:
        most_in_prose = max(most_in_prose, sum(risk.is_about_prose for risk in risks))
        if edit.is_risky:
            risky += 1
            caught += bool(risks)
        elif any(risk.kind is not FlagKind.SETTING for risk in risks):
            flagged += 1
        elif risks:
            only_for_a_key += 1
    harmless = len(results) - risky
    counts = [len(result.risks) for result in results]
    shares = [_share(caught, risky), _share(flagged, harmless), _share(only_for_a_key, harmless)]
    return [*shares, str(sum(counts)), str(max(counts)), str(most_in_prose)]


def _share(count: int, total: int) -> str:
    return f"{count}/{total} {count / total:.0%}" if total else "-"


def _print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<22}", *(f"{cell:>16}" for cell in cells))


def _print_set(title: str, results: list[Result]) -> None:
    _print_row(title, figures(results))
    by_sample = defaultdict(list)
    for result in results:
        by_sample[result.edit.sample].append(result)
    for sample in sorted(by_sample):
        _print_row(f"  {sample}", figures(by_sample[sample]))


def main() -> None:
    if not EVALS.is_dir():
        print("Flags: skipped, as the evaluation sets are not beside this checkout")
        return
    _print_row("", list(_COLUMNS))
    commits = [review(edit) for edit in real_commits()]
    _print_set("Real commits", commits)
    _print_row("  once held back", figures([result for result in commits if result.edit.repo in HELD_BACK]))
    _print_set("Written edits", [review(edit) for edit in written_edits()])


if __name__ == "__main__":
    main()
