"""Training the agent, and its baseline FFNet."""
