"""The papers' baselines, as scorers and styles of the same shape as the product's."""
