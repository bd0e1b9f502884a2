"""Taking off the words that only say that something is to be seen, which sway an encoder all the same."""

import re

_SEEING = r"""
    (?:i|we|you|one)(?:\ can|\ could|\ will|['\u2019]ll)?(?:\ also)?\ see
  | (?:i|we)(?:\ want|\ need|\ would\ like|['\u2019]d\ like)\ to\ (?:see|watch)
  | (?:i|we)(?:\ am|\ are|['\u2019](?:m|re))\ (?:looking\ for|interested\ in)
  | (?:show|find)\ (?:me|us) | let\ (?:me|us)\ see
  | t?here(?:\ is|\ are|['\u2019]s)
"""
_FOOTAGE = r"""
    (?:(?:only|just|all)\ )?(?:(?:the|a|any|every)\ )?
    (?:(?:part|bit|moment|scene|shot|clip)s?\ (?:with|where|when|showing|that\ shows?)
     | (?:scene|clip|video)s?\ of | footage\ (?:of|with))
"""
_LEAD_IN = re.compile(
    rf"(?:(?:please\ )?(?:{_SEEING})\ |(?:{_FOOTAGE})\ )*(?:(?:some|any)\ (?!of\b))?(?=\W*\w)",
    re.IGNORECASE | re.VERBOSE,
)
_NAME = re.compile(r"((?:\S+ ){0,2}\S*\w)[.!]")


def without_lead_in(step: str) -> str:
    """What a step is about: "dogs" for "I can see some dogs." Most steps are returned as they are."""
    lead_in = _LEAD_IN.match(step)
    rest = step[lead_in.end() :] if lead_in else step
    name = _NAME.fullmatch(rest)
    return name[1] if name else rest
