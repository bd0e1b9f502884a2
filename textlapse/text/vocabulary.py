"""The lists of English words that several modules share."""

import tomllib
from functools import cache
from importlib.resources import files


def word_set(words: str) -> frozenset[str]:
    """The words of a list written with spaces between them."""
    return frozenset(words.split())


@cache
def noun_lists() -> dict[str, frozenset[str]]:
    """The lists of common nouns in `nouns.toml`, by name."""
    lists = tomllib.loads(files("textlapse.text").joinpath("nouns.toml").read_text(encoding="utf-8"))
    return {name: word_set(words) for name, words in lists.items()}


# Verbs that instructions start with. Others are known by the article after them.
VERBS = word_set("""
    add adjust align allow apply arrange assemble attach bake baste beat begin bend blanch blend boil braise
    break bring broil brown brush build carve check chill choose chop clamp clean click close coat combine
    connect continue cook cool cover crack crumble crush cut decorate deglaze dice dig dip discard disconnect
    dissolve divide drain draw drill drizzle drop dry dust fasten fill finish fit flatten flip fold form fry
    garnish gather get give glue grab grate grease grill grind hammer hang heat hold inflate insert inspect
    install join knead lay layer leave let lift line loosen lower make marinate mark mash measure melt
    microwave mince mix mount move open paint pat peel pick pin pinch place plant plug poach pour preheat
    prepare press pull pump push put reduce refit refrigerate remove repeat replace rest return rinse roast
    roll rub run sand saute sauté scatter scoop scrape screw scrub seal sear season secure select serve set
    sew shake shape shred sift simmer slice slide smooth soak soften solder spoon spray spread sprinkle
    squeeze start steam stir stitch strain stretch stuff take taste test thread tie tighten tip toast top toss
    transfer trim turn twist unplug unscrew use wait warm wash weigh whip whisk wipe wrap
""")
# Articles, possessives, prepositions and conjunctions. A line that ends in one is not finished.
LINKING_WORDS = word_set("""
    a about across after along an and around as at before behind beside between but by during for from her his
    in inside into is its near of on onto or our over the their through to towards under until when while with
    your
""")
