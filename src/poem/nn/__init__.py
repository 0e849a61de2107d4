"""The backbone, state sharing, the compiled loops, and the classifier."""
