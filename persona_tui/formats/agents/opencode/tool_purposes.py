"""What each of OpenCode's tools allows, in a few words."""

PURPOSES = {
    "grep": "search the text of files",
    "glob": "find files by name",
    "webfetch": "fetch any web page",
    "websearch": "search the web",
    "skill": "load skills",
    "todowrite": "keep a to-do list",
}
