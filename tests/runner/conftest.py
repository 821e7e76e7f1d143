collect_ignore = ["games", "guarded", "tk_programs"]
