"""The controllers that bind claims, protect them and make ephemeral ones."""
