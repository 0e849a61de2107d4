"""What library functions do, as data. docs/library-models.md describes the format."""
