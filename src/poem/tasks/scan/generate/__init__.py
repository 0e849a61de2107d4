"""Flawed functions and their safe twins, planted in real code or written from templates."""
