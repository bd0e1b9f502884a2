"""The defaults that `--help` states. They are here so that it need not load the code that applies them."""

STYLE = "fastforward"
DEVICE = "auto"
TOP_SPEED_OVER_AVERAGE = 8.0
CRF = 21
PREVIEW_SIDE_PX = 360
PREVIEW_FPS = 15
