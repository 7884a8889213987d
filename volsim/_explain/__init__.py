"""From a broken property to its chain of causes."""
