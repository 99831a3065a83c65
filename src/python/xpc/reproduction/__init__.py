"""`xpc reproduce`: the papers' experiments, and their results beside the papers' own."""
