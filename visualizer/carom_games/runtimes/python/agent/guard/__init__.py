"""Keep an unattended game from changing anything outside its process."""
