collect_ignore = ["games"]
