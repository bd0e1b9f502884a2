"""The papers' baselines that need no training."""
