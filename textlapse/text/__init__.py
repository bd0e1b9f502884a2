"""Reading what people write: a document into steps, and posts into interests."""

from textlapse.text.splitting import sentences
from textlapse.text.steps import parse_steps, read_steps

__all__ = ["parse_steps", "read_steps", "sentences"]
