"""Explaining why a TOML file that a person typed or pasted does not parse."""


def toml_hint(text: str) -> str:
    """Return a sentence, to follow the parser's own message, on the likeliest cause. It is empty if none is likely."""
    if "\\" in text:
        return ". Put a Windows path in single quotes"
    if "```" in text:
        return ". Take away the lines of backticks"
    if set(text) & set("“”‘"):
        return ". Use straight quotes, and not a word processor's curly ones"
    if "\N{NO-BREAK SPACE}" in text:
        return ". It has a no-break space: type a plain one"
    return ""
