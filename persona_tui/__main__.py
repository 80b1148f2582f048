from persona_tui.cli.main import run

run()
