"""Errors, files, progress, child processes and Ray: plumbing that knows nothing of code or models."""
