from persona_tui.cli import main

main()
