"""The steps of a Scenario. The reader, the JSON Schema and the shell's help follow from them."""
