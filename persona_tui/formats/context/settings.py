"""The project's settings as a request needs them: some of them choose its instruction files."""

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.settings.kinds import SettingsKind
from persona_tui.model.access import SettingsUse
from persona_tui.model.omissions import Reason

_REASONS = {
    SettingsUse.PERSONAL: Reason.PERSONAL,
    SettingsUse.ABOVE: Reason.OUTSIDE,
    SettingsUse.NOT_UNDERSTOOD: Reason.UNKNOWN,
    SettingsUse.UNREADABLE: Reason.UNREADABLE,
}


def applied_keys(collector: Collector, *kinds: SettingsKind) -> list[Keys]:
    """Return the keys of each file that the sheet applies too, and name the other files."""
    for kind in kinds:
        collector.project.watch(collector.root / kind.pattern)
    files = collector.read_settings(collector.root, kinds)
    for status in files.statuses:
        if status.use is not SettingsUse.APPLIED:
            collector.project.watch(status.path)
            collector.omit(status.path, _REASONS[status.use], "it may choose other instruction files")
    return [settings.keys for settings in files.applied]
