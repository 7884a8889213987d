"""One trouble is planted in a healthy workload. Any finding must then cite that trouble."""
