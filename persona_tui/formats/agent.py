"""What makes a file the agent of a coding tool, which looks for its agents in one folder of a project."""

from pathlib import PurePosixPath
from typing import NamedTuple


class CodingAgent(NamedTuple):
    project_path: str
    """A new agent's path in a project, with `{}` for the slug."""
    shares_suffix: bool = False
    """True if settings files have the same suffix, so that the suffix does not suggest an agent."""

    def path_for(self, slug: str) -> str:
        return self.project_path.format(slug)

    @property
    def tool_folder(self) -> str:
        """The name of the tool's own folder in a project."""
        return self.project_path.partition("/")[0]

    @property
    def folder(self) -> PurePosixPath:
        """The folder that holds the agents, relative to the project."""
        return PurePosixPath(self.project_path).parent

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.project_path).suffix

    def why_not_agent(self, text: str) -> str:
        """Return, in a few words, why a file among the agents was not recognised as one."""
        if text.lstrip().startswith("---"):
            return "its keys are not an agent's"
        return "no front matter"
