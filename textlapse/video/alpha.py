"""Transparency: decoding it where WebM stores it beside the picture, and laying pictures over black."""

from typing import Any, cast

import av

# With alpha and without, by whether a picture is YUV and whether it has over 8 bits. Grey counts as RGB.
_LAYOUTS = {
    (True, False): ("yuva444p", "yuv444p"),
    (True, True): ("yuva444p10le", "yuv444p10le"),
    (False, False): ("gbrap", "gbrp"),
    # On the way to gbrp10le, the scaler would lose the last row of each thread's share.
    (False, True): ("gbrap10le", "rgb48le"),
}
# FFmpeg's own decoders leave the transparency out.
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
# The stream of transparency follows an identifier of this length.
_ADDITION_ID_BYTES = 8


def over_black(layout: av.VideoFormat) -> list[str]:
    """The filters that make frames opaque, or none if they are already. Their colour tags still hold."""
    if not layout.has_palette and not any(part.is_alpha for part in layout.components):
        return []
    is_yuv = not layout.is_rgb and not layout.has_palette and len(layout.components) > 2
    clear, opaque = _LAYOUTS[is_yuv, layout.components[0].bits > 8]
    return [f"format={clear}", "premultiply=inplace=1", f"format={opaque}"]


def has_alpha_beside(stream: av.VideoStream) -> bool:
    """Whether the stream stores transparency apart from its pictures."""
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    return stream.codec_context.name in _ALPHA_DECODERS and tags.get("alpha_mode") == "1"


def alpha_decoder(stream: av.VideoStream) -> av.VideoCodecContext:
    """A decoder for a stream that `has_alpha_beside` its picture."""
    plain = stream.codec_context
    decoder = cast(av.VideoCodecContext, av.CodecContext.create(_ALPHA_DECODERS[plain.name], "r"))
    for tag in ("colorspace", "color_range", "color_trc", "color_primaries"):
        setattr(decoder, tag, getattr(plain, tag))
    return decoder


def alpha_is_key(packet: "av.Packet[Any]", codec: str) -> bool:
    """Transparency is encoded apart, so its keyframes need not be those of the picture."""
    if not packet.has_sidedata("matroska_block_additional"):
        return True
    data = bytes(packet.get_sidedata("matroska_block_additional"))[_ADDITION_ID_BYTES:]
    return not data or not data[0] & (0b1 if codec == "vp8" else 0b1100)
