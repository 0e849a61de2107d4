"""What each method is, in a sentence for the reader of a report."""

_DESCRIPTIONS = {
    "poem": "The model that is being tested.",
    "majority": "A control that reads nothing. It gives the commonest class, or the median amount.",
    "tokens": "A control: a linear model of which runs of one to three tokens occur in the code.",
    "no-code": "A control that never sees the code: decision trees on the auxiliary inputs alone.",
    "graph-counts": "A control: decision trees on how often each node label occurs, and on the auxiliary inputs.",
    "grewe": "A rival: a decision tree on four ratios of static counts (Grewe et al., 2013).",
    "magni": "A rival: a small network on the auxiliary inputs (Magni et al., 2014).",
    "deeptune": "A rival: an LSTM over the tokens (Cummins et al., 2017).",
    "inst2vec": "A rival: an LSTM over the IR instructions (Ben-Nun et al., 2018).",
    "gnn-ast": "A rival: a gated graph network over the syntax tree (Brauckmann et al., 2020).",
    "gnn-cdfg": "A rival: a gated graph network over control and data flow (Brauckmann et al., 2020).",
    "neurovectorizer": "A rival: attention over paths of the syntax tree (Haj-Ali et al., 2020).",
    "lin": "A rival: a bidirectional LSTM over the syntax tree (Lin et al., 2018).",
    "muvuldeepecker": "A rival: bidirectional LSTMs over all tokens, and over calls and conditions (Zou et al., 2019).",
    "network": "A variant: POEM's graph network alone.",
    "paper": "A variant: the network with the settings of the POEM paper.",
    "rgcn": "A variant: a relational graph convolutional network in place of POEM's.",
    "concat": "A variant: an encoder for each relation, joined only after the last round.",
    "vanilla-ast": "A variant: the network on the syntax tree's parent and child edges alone.",
    "ast-only": "A variant: the network on the AST view alone.",
    "ir-only": "A variant: the network on the IR view alone.",
}


def description_of(method: str) -> str | None:
    if method.startswith("rounds-"):
        return f"A variant: the network with its rounds of message passing set to {method.removeprefix('rounds-')}."
    return _DESCRIPTIONS.get(method)
