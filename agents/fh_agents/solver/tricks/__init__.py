"""The solver of contracts for tricks, which counts how many the declarer's side takes with best play."""
