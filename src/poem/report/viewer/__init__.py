"""The page that shows graphs beside their source."""
