"""Controls and rival methods."""
