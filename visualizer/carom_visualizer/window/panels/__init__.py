"""One file a panel. Each draws itself from the app, and calls the workbench."""
