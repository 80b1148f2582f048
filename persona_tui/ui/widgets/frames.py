"""Drawing a frame ahead of Textual's timer."""

from textual.widget import Widget


def draw_now(*widgets: Widget) -> None:
    """Paint what these widgets have been asked to refresh.

    After a frame, such as a key's echo, Textual waits one or two periods of its timer before the next.
    It has no public way to skip that wait.
    """
    screen = widgets[0].screen
    for widget in widgets:
        if widget._repaint_required:
            widget._repaint_required = False
            screen._dirty_widgets.add(widget)
    screen._on_timer_update()
