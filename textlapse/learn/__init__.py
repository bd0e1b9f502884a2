"""The networks of VDAN and of the agent, and their training. Only `settings` can be had without torch."""
