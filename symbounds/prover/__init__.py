"""Signs, monotonicity, the prover and the named lemmas."""
