"""Generated scenarios, on which a check looks for what a fix breaks."""
