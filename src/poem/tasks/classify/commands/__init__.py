"""The commands for your own labels."""
