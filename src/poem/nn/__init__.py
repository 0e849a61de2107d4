"""Vocabulary, batching and the network."""
