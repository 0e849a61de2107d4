"""The functions that `import poem` offers, and that the command line calls."""
