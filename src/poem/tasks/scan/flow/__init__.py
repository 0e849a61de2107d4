"""Value flow from sources to sinks: a graph for each procedure, and a search through all of them."""
