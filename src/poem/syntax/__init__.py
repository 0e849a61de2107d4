"""Source to augmented AST."""
