"""Models over frames and sound, and the cache that keeps what they find."""

import os

# Each library reads its switch once, on import. OpenVINO's also covers NNCF, and DO_NOT_TRACK does not.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
