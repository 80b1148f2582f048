"""A folder of `personas/<slug>/`, kept in step as they are saved, renamed and moved."""
