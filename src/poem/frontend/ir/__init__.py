"""Program to control and data flow graph, by the llvm, jvm or source route."""
