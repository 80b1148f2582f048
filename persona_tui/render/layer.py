"""The public BehaviorLayer: plain strings over the results that the playground shows."""

from collections.abc import Iterable, Mapping
from os import PathLike

from persona_tui.behavior.guidelines import guidelines, should_be_concise, tone_adaptation
from persona_tui.behavior.rules import RulesFile
from persona_tui.behavior.tone import read_tone
from persona_tui.model.config import PersonaConfig
from persona_tui.render.prompt import guideline_text, shaped

Context = Mapping[str, object] | None


class BehaviorLayer:
    """Shapes a system prompt from a persona and the state of the conversation.

    `rules` is the path of a `behavior.yaml`, which is read again whenever it changes.
    """

    def __init__(
        self, persona: PersonaConfig | None = None, *, rules: str | PathLike[str] | None = None
    ) -> None:
        self._persona = persona
        self._rules = RulesFile(rules)

    def analyze_user_tone(self, messages: Iterable[Mapping[str, object]] | None) -> str:
        """The tone of the last five messages whose role is `user`."""
        texts = [_text(message.get("content")) for message in messages or () if message.get("role") == "user"]
        return read_tone(texts, self._rules.current()).label

    def shape_system_prompt(self, base_prompt: str, context: Context = None) -> str:
        """The base prompt as it is, then the persona, then this turn's guidelines."""
        found = guidelines(context, self._persona, self._rules.current())
        return shaped(base_prompt, self._persona, found).text

    def get_response_guidelines(self, context: Context = None) -> str:
        """This turn's guidelines, a bullet a line."""
        return guideline_text(guidelines(context, self._persona, self._rules.current()))

    def should_be_concise(self, context: Context = None) -> bool:
        """True from the tenth turn, for a brief user, and when urgency is high."""
        return should_be_concise(context)

    def get_tone_adaptation(self, user_tone: str) -> str:
        """The guideline for a tone, or an empty string for an unknown one."""
        return tone_adaptation(user_tone, self._rules.current())


def _text(content: object) -> str:
    """A message's text. Chat APIs also give content as a list of parts, or as None."""
    if isinstance(content, list):
        return "\n".join(_text(part.get("text") if isinstance(part, Mapping) else part) for part in content)
    return content if isinstance(content, str) else ""
