"""The programs that poem runs: Clang, javac, swiftc and git."""
