"""The data, the training runs and the outputs of the stages vdan and agent."""
