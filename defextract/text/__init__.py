"""Documents, sentences and tokens, and the phrases in them that could be terms."""
