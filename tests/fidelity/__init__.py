"""`make fidelity`: random scenarios, each on the model and on a real cluster."""
