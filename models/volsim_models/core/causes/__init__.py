"""The catalogue of causes. Each class is one entry, and docs/causes.md is generated from them."""
