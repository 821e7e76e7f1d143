"""Reading a recording: from bytes to lines, to records, to frames."""
