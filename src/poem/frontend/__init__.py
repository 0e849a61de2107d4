"""Files, projects and fragments to graphs."""
