"""Every error of some sources in one run, and warnings of what is probably a slip."""
