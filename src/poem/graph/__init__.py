"""The program graph, its storage and its exports."""
