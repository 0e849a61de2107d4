"""The files of a scan: which they are, what functions they hold, and which of those have changed."""
