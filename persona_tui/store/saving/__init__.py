"""The parts of a save: its journal, replacing the files, the follow-up, and recovery after a crash."""
