"""The networks of VDAN and of the agent, and their training.

`converted`, `evidence`, `inputs`, `networks` and `settings` serve a user's run, and do not import torch.
"""
