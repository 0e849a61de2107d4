"""What pages, tables and charts share, and the viewer."""
