"""Finding the passages that were written afresh, or that came or went whole."""

from collections import defaultdict

from persona_tui.prose.instructions import Instruction
from persona_tui.review.prose.compared_prose import ComparedProse

_MAX_CHANGES_OF_SMALL_PASSAGE = 6


def sentences_of_rewritten_passages(prose: ComparedProse) -> set[Instruction]:
    """Return the sentences, old and new, of each long run of changes in one section."""
    changed: set[Instruction] = set()
    for group in prose.changed_groups:
        changed.update(group.old + group.new)
    group_numbers = {}
    for number, group in enumerate(prose.groups):
        for sentence in group.old + group.new:
            group_numbers[sentence] = number

    # A passage is known by the unchanged sentence before it, which both texts have.
    passages: dict[tuple[str, str, int | None], list[Instruction]] = defaultdict(list)
    for sentences in (prose.old, prose.new):
        last_unchanged = None
        for sentence in sentences:
            if sentence in changed:
                title = sentence.section.title if sentence.section else ""
                passages[prose.sources[sentence].field.name, title, last_unchanged].append(sentence)
            else:
                last_unchanged = group_numbers[sentence]

    rewritten = set()
    for passage in passages.values():
        changes = {group_numbers[sentence] for sentence in passage}
        if len(changes) > _MAX_CHANGES_OF_SMALL_PASSAGE:
            rewritten.update(passage)
    return rewritten
