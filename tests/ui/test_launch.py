import subprocess
import sys

import pytest

FRAME_RATE_AT_START = """
import sys
from persona_tui.cli import main as cli
from persona_tui.ui import launch

assert "textual" not in sys.modules

class StopBeforeTheAppLoads:
    def find_spec(self, name, *_):
        if name == "persona_tui.ui.app":
            from textual import constants
            print(constants.MAX_FPS)
            sys.exit()

sys.meta_path.insert(0, StopBeforeTheAppLoads())
launch.{call}
"""


@pytest.mark.parametrize("call", ["launch_app(None, None)", "launch_demo()"])
def test_the_frame_rate_is_raised_before_textual_reads_it(call, monkeypatch):
    monkeypatch.delenv("TEXTUAL_FPS", raising=False)
    program = FRAME_RATE_AT_START.format(call=call)
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "240\n"
