"""VDAN, the agent and their backbones, for inference.

Only the modules that define or convert a network import torch.
"""
