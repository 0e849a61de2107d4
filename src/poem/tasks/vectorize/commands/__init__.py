"""The commands for loops."""
