"""The controllers that notice a silent node and delete its pods."""
