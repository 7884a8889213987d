"""What errors mean, by the source or the documentation of the programs that give them."""
