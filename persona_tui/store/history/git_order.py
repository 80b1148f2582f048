"""Matching the stored revisions to git's log as it is now, since a rebase or a fetch changes it."""

from collections.abc import Sequence

from persona_tui.model.secrets import masked
from persona_tui.store.history.commits import CommitLog
from persona_tui.store.history.revisions import OUTSIDE, Revision

SHALLOW_NOTE = "History starts here, as the clone is shallow"


class GitOrder:
    """The revisions, with the order, authors and parents of commits taken from git."""

    def __init__(self, stored: Sequence[Revision], log: CommitLog) -> None:
        self.revisions: list[Revision] = []
        self.off_branch: set[int] = set()
        """The indexes of the commits that the current branch does not have."""
        self.replacements: dict[int, int] = {}
        """For the number of a commit that was amended, rebased or squashed, the number that replaces it."""
        self._log = log
        by_commit = {revision.origin: revision for revision in stored if revision.is_from_git}
        on_branch = [by_commit[commit_id] for commit_id in log.states if commit_id in by_commit]
        self._on_branch_by_hash = {revision.hash: revision for revision in on_branch}
        self._arrange(stored, by_commit, on_branch)
        self._index_by_commit = {
            revision.origin: index for index, revision in enumerate(self.revisions) if revision.is_from_git
        }

    def _arrange(
        self, stored: Sequence[Revision], by_commit: dict[str, Revision], on_branch: list[Revision]
    ) -> None:
        # A rebase keeps a commit's time, author and message.
        by_authorship = {}
        for revision in on_branch:
            commit_time = self._log.states[revision.origin].commit.time
            by_authorship[commit_time, revision.author, revision.note] = revision
        last_imported_by_hash = {revision.hash: revision for revision in sorted(by_commit.values())}

        in_git_order = iter(on_branch)
        for revision in stored:
            if not revision.is_from_git:
                self.revisions.append(revision)
                continue
            if revision.origin in self._log.states:
                # The branch's commits take these places in git's order, which may not be the stored one.
                self.revisions.append(self._with_current_author(next(in_git_order)))
                continue
            replacement = self._on_branch_by_hash.get(revision.hash)
            if replacement is None:
                last = last_imported_by_hash[revision.hash]
                replacement = by_authorship.get((int(last.time), last.author, last.note))
            if replacement:
                self.replacements[revision.number] = replacement.number
            else:
                self.off_branch.add(len(self.revisions))
                self.revisions.append(revision)

    def _with_current_author(self, revision: Revision) -> Revision:
        state = self._log.states[revision.origin]
        if state.is_shallow:
            return revision._replace(author="unknown", note=SHALLOW_NOTE)
        return revision._replace(author=masked(state.commit.author))

    def parents(self) -> dict[int, tuple[int, ...]]:
        """Return the parents of each commit on the branch and of each checkout, as indexes."""
        parents: dict[int, tuple[int, ...]] = {}
        for index, revision in enumerate(self.revisions):
            if revision.action == OUTSIDE and revision.origin:  # A checkout follows the commit that it is of.
                commit_id = self._on_branch_by_hash.get(revision.hash, revision).origin
                if commit_id in self._index_by_commit:
                    parents[index] = (self._index_by_commit[commit_id],)
            elif revision.origin in self._log.states:
                parents[index] = self._listed_parents(revision.origin)
        return parents

    def _listed_parents(self, commit_id: str) -> tuple[int, ...]:
        """Go back past commits that could not be imported, so that the changes since are still flagged."""
        indexes = []
        visited = set()
        waiting = list(reversed(self._log.states[commit_id].parents))
        while waiting:
            parent = waiting.pop()
            if parent in visited:
                continue
            visited.add(parent)
            if parent in self._index_by_commit:
                indexes.append(self._index_by_commit[parent])
            else:
                waiting += reversed(self._log.states[parent].parents)
        return tuple(indexes)

    def tags(self) -> dict[int, list[str]]:
        """Return the names of the tags, by index."""
        tags = {}
        for commit_id, names in self._log.tags().items():
            if commit_id in self._index_by_commit:
                tags[self._index_by_commit[commit_id]] = [masked(name) for name in names]
        return tags
