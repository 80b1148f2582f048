"""The size of the lists of agents and skills that a runtime puts in its requests."""

from typing import NamedTuple

from persona_tui.model.text import counted


class DescriptionCost(NamedTuple):
    agents: int
    agent_tokens: int
    skills: int
    skill_tokens: int
    uncounted: int = 0
    """How many files and folders could not be read."""

    @property
    def tokens(self) -> int:
        return self.agent_tokens + self.skill_tokens

    @property
    def summary(self) -> str:
        listed = f"{counted(self.agents, 'agent')} ≈{self.agent_tokens:,}"
        if self.skills:
            listed += f" and {counted(self.skills, 'skill')} ≈{self.skill_tokens:,}"
        summary = f"{listed}, in every request that can call them"
        if self.uncounted:
            summary += f"; {self.uncounted} more could not be read"
        return summary
