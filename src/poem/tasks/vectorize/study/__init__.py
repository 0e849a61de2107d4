"""The paper's study of loop vectorization."""
