"""Draws timelines and sequence diagrams. Only PNG and PDF files need matplotlib."""
