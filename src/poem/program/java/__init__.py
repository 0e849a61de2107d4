"""Java: its declarations, types and overloads, and what its steps mean."""
