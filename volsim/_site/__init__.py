"""The static site: what writes it, and what answers its pages from inside the browser."""
