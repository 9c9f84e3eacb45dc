"""Programs over background that is run and not listed, such as functions on lists and numbers."""
