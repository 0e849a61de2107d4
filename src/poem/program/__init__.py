"""A whole program as typed statements, with its symbols and its call graph. Nothing is built."""
