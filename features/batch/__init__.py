"""The jobs of a batch: listing them, doing one, and its receipt."""
