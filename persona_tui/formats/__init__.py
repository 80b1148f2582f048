"""Persona file formats: from bytes to fields and back. To add one, subclass `Format` and list it here."""

REGISTRY = [
    "persona_tui.formats.missy:MissyFormat",
    "persona_tui.formats.bastion.format:BastionFormat",
    "persona_tui.formats.ethos.format:EthosFormat",
    "persona_tui.formats.soul:SoulFormat",
    "persona_tui.formats.agents.copilot:CopilotFormat",
    "persona_tui.formats.agents.opencode:OpenCodeFormat",
    "persona_tui.formats.agents.cursor:CursorFormat",
    "persona_tui.formats.agents.gemini:GeminiFormat",
    "persona_tui.formats.agents.claude.format:AgentFormat",
    "persona_tui.formats.agents.claude.format:OutputStyleFormat",
    "persona_tui.formats.agents.claude.format:UnknownAgentFormat",
    "persona_tui.formats.agents.codex:CodexFormat",
    "persona_tui.formats.card.format:CardFormat",
    "persona_tui.formats.card.format:PictureFormat",
    "persona_tui.formats.card.format:ArchiveFormat",
    "persona_tui.formats.noema:NoemaFormat",
    "persona_tui.formats.modelfile.format:ModelfileFormat",
    "persona_tui.formats.markdown:MarkdownFormat",
]
"""The format classes, in the order in which they are asked about a file. The first is the default.

They are listed by name and imported on first use, so that opening a file need not import them all.
"""
