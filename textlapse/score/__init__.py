"""Scorers: each turns features and a text into a Relevance."""
