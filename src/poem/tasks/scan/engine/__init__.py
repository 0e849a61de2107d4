"""Running checkers over a whole program: each summarises every procedure, and then judges all the summaries."""
