"""Source files to graphs, with a folder for each language."""
