"""Which CLIP is used, and the sizes of its input and output."""

from textlapse.extract.models import Conversion

ARCHITECTURE = "ViT-B-32-quickgelu"
SIDE_PX = 224
WIDTH = 512
# The name changes with anything that changes the vectors, and is part of the key of all that is cached.
MODEL = Conversion(
    name="clip-vit-b-32-openai-1",
    repo="timm/vit_base_patch32_clip_224.openai",
    filename="open_clip_model.safetensors",
    converter="textlapse.extract.clip.convert",
)
