"""The paper's study of vulnerability detection."""
