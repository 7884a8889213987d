"""One run: the engine, the steps, and the verdict on what happened."""
