"""Reads YAML and JSON documents, and checks what they say."""
