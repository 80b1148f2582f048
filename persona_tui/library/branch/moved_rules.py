"""Following the rules that leave a file, to see whether everyone who was told them still is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.stored.names import project_of
from persona_tui.library.branch.audience import Reader
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.pairs import prose_format
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity
from persona_tui.review.prose.flag_groups import single_flags
from persona_tui.review.prose.rule_search import Rules, Sentence
from persona_tui.review.result import FileChange


class RuleFollower:
    def __init__(self, comparison: Comparison, new_paths: dict[str, str]) -> None:
        """`new_paths` has the path after the change of each file that was renamed."""
        self._comparison = comparison
        self._new_paths = new_paths
        self._rules: dict[str, Rules] = {}

    def successor(self, reader: Reader) -> Reader | None:
        """Return the same reader after the change, or None if the agent is gone."""
        if not reader.path:
            return reader
        return self._comparison.after.agent_at(self._new_paths.get(reader.path, reader.path))

    def with_moves(self, change: FileChange) -> FileChange:
        """Put one note in place of the risks for the rules that only moved."""
        flags = single_flags(change.flags)
        if change.old is None or not any(_is_removal(flag) or _is_deletion(flag, change) for flag in flags):
            return change
        file_sets = self._files_of_each_reader(change)
        if not file_sets or not self._may_have_moved(change, flags, file_sets):
            return change
        rules = Rules(change.old)
        kept = []
        moved = []
        homes: set[str] = set()
        for flag in flags:
            sentences = []
            if _is_removal(flag):
                sentences = rules.quoted_in(flag.old or "")
            elif _is_deletion(flag, change):
                boundaries = [sentence for sentence in rules.sentences if sentence.instruction.is_boundary]
                sentences = boundaries or rules.sentences
            found = self.homes_of(sentences, file_sets) - {change.name}
            if found:
                homes |= found
                moved.append(flag)
            else:
                kept.append(flag)
        if moved:
            kept.append(_moved_note(moved, sorted(homes)))
        return replace(change, flags=kept)

    def _may_have_moved(self, change: FileChange, flags: list[Flag], file_sets: set[frozenset[str]]) -> bool:
        """Most removed rules are in no other file. Ruling that out saves reading both sides again."""
        others = frozenset().union(*file_sets) - {change.name}
        for flag in flags:
            if _is_deletion(flag, change):
                return True
            if _is_removal(flag) and any(self._rules_in(path).may_say(flag.old or "") for path in others):
                return True
        return False

    def homes_of(self, sentences: Sequence[Sentence], file_sets: Iterable[frozenset[str]]) -> set[str]:
        """Return the files that now say these sentences, or none unless each set of files says them all."""
        homes = set()
        for files in file_sets:
            for sentence in sentences:
                home = next((path for path in sorted(files) if self._rules_in(path).says(sentence)), None)
                if home is None:
                    return set()
                homes.add(self._comparison.new.real_path(home))
        return homes

    def files_told(self, reader: Reader, successor: Reader, old_path: str) -> frozenset[str]:
        """Return the files that a reader is now sure to be told whenever it was told `old_path`."""
        after = self._comparison.after
        told = after.told(successor)
        files = set(told.always)
        if successor.path:
            files.add(successor.path)
        path = self._new_paths.get(old_path, old_path)
        if path in told.sometimes and old_path not in self._comparison.before.told(reader).always:
            files.add(path)
            # A nested file's imports come with it.
            files |= after.imports_of(path, successor.runtime)
        return frozenset(files)

    def _files_of_each_reader(self, change: FileChange) -> set[frozenset[str]]:
        file_sets = set()
        for reader in self._readers_before(change):
            if successor := self.successor(reader):
                files = self.files_told(reader, successor, change.old_name)
                if change.kind is not FileKind.INSTRUCTIONS:  # Whoever uses it is told what is left of it.
                    files |= {change.name}
                file_sets.add(files)
        return file_sets

    def _readers_before(self, change: FileChange) -> set[Reader]:
        before = self._comparison.before
        if change.kind is FileKind.PERSONA:
            agent = before.agent_at(change.old_name)
            return {agent} if agent else set()
        if change.kind is FileKind.INSTRUCTIONS:
            return before.readers_of(change.old_name)
        # Anyone in its project may use a skill or a command.
        return {reader for reader in before.readers if reader.project == project_of(change.old_name)}

    def _rules_in(self, path: str) -> Rules:
        if path not in self._rules:
            snapshot = self._comparison.new
            file_format = detect.recognised(snapshot.probe(path))
            format_class = type(file_format) if file_format else prose_format()
            self._rules[path] = Rules(snapshot.persona(path, format_class))
        return self._rules[path]


def _is_removal(flag: Flag) -> bool:
    return flag.kind is FlagKind.REMOVED and flag.is_risk


def _is_deletion(flag: Flag, change: FileChange) -> bool:
    """An instruction file is nothing but its rules."""
    return flag.kind is FlagKind.DELETED and change.new is None and change.kind is FileKind.INSTRUCTIONS


def _moved_note(moved: list[Flag], homes: list[str]) -> Flag:
    first = moved[0]
    detail = f"now in {', '.join(homes)}"
    if first.kind is FlagKind.DELETED:
        return Flag(FlagKind.MOVED, "its rules moved", detail, FlagSeverity.NOTE)
    note = Flag(
        FlagKind.MOVED, "boundary moved", detail, FlagSeverity.NOTE, field=first.field, line=first.line
    )
    parts = tuple(replace(note, old=flag.old, heading=flag.heading, line=flag.line) for flag in moved)
    if len(parts) == 1:
        return parts[0]
    return replace(note, title=f"{len(parts)} boundaries moved", parts=parts)
