"""The paper's case studies."""
