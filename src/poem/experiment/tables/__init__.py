"""Users' tables, to samples."""
