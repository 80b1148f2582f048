"""Adding the project's files to an agent's own request, in its runtime's order and roles."""

from dataclasses import replace

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.runtimes import RUNTIMES
from persona_tui.formats.project_files import ProjectFiles
from persona_tui.model.omissions import Omission
from persona_tui.model.prompt import Part
from persona_tui.model.request import SYSTEM, USER, Message, Request

_NO_PROJECT = "It is in no project, so the instructions of the one that it runs in are not shown."


def with_context(own: Request, runtime: str, agent_text: str, project: ProjectFiles | None) -> Request:
    if runtime not in RUNTIMES:
        return own
    if project is None:
        return replace(own, notes=(_NO_PROJECT,))
    collector = Collector(project)
    RUNTIMES[runtime].collect(collector, agent_text)
    system: list[Part] = []
    chat = []
    for message in own.messages:
        if message.is_chat:
            chat.append(message)
        else:
            system += message.content.parts
    messages = _message(SYSTEM, system + collector.system)
    messages += _message(USER, collector.before_task)
    messages += chat[:1]
    messages += _message(USER, collector.after_task)
    messages += chat[1:]
    request = replace(own, messages=tuple(messages), notes=tuple(collector.notes))
    return replace(request, omissions=_distinct(collector.omissions, request))


def _message(role: str, parts: list[Part]) -> list[Message]:
    return [Message.of(role, *parts)] if parts else []


def _distinct(omissions: list[Omission], request: Request) -> tuple[Omission, ...]:
    """Name each file once, and not if another route sends it after all."""
    names = {part.title for part in request.parts if part.file}
    distinct = []
    # What the runtime sends and we do not matters most.
    for omission in sorted(omissions, key=lambda omission: not omission.is_withheld):
        if omission.name not in names:
            names.add(omission.name)
            distinct.append(omission)
    return tuple(distinct)
