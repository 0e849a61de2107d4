"""The entry point, the options that commands share, and the commands that belong to no task."""
