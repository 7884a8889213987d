"""From manifests and a symptom to the causes that give it when they are run."""
