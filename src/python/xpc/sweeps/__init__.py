"""Many runs from one file: planning, the store of results, and the workers."""
