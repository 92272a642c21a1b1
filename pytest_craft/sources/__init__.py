"""Where cases come from: a user's model, mined subgraphs and campaigns."""
