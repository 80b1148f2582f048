"""The common chat servers, which the set-up offers by name."""

from dataclasses import dataclass

from persona_tui.chat.server import AZURE_RESOURCE_PLACEHOLDER, LOCAL_SERVERS


@dataclass(frozen=True)
class Preset:
    name: str
    url: str
    key_variable: str = ""
    """The variable that the server's own documentation uses."""
    advice: str = ""
    """What the user has to fill in before testing."""


_HOSTED_PRESETS = (
    Preset("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    Preset("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    Preset(
        "Azure OpenAI",
        f"https://{AZURE_RESOURCE_PLACEHOLDER}.openai.azure.com/openai/v1",
        "AZURE_OPENAI_API_KEY",
        "Put your resource's name in the URL, and your deployment's name as the model.",
    ),
)


def presets() -> list[Preset]:
    local_presets = [Preset(name, url) for name, url in LOCAL_SERVERS.items()]
    return [*local_presets, *_HOSTED_PRESETS]
