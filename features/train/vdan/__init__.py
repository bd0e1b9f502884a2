"""Training VDAN, and what that shares with training the agent."""
