"""Cross-validation and result files."""
