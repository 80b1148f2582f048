from persona_tui.cli import run

run()
