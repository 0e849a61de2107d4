"""Tables, splits, controls and rivals, cross-validation, and result files."""
