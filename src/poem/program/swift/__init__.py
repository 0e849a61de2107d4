"""Swift: its declarations and types, and what its steps mean."""
