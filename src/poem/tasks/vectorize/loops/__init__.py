"""The IR of single loops, as the vectorizer meets them."""
