"""Blanks out what tells where a text came from rather than what it says.

Everything is overwritten with spaces and nothing is removed, so an offset into the result is an offset into the
original. Every repetition is bounded, so time grows in line with the text.
"""

import html
import re

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_AGENCY = r"(?:Reuters|REUTERS|AP|AFP|PTI|ANI|IANS|UPI|CNN|CNNMoney|Bloomberg|Xinhua|Sputnik|Getty(?: Images)?)"
_NAME = r"[A-Z][\w.'’-]{0,24}"
_PLACE = rf"{_NAME}(?:[ ,/]{{1,2}}(?:{_NAME}|\d\d?)){{0,5}}"

_ENTITY = re.compile(r"&#?\w{2,8};")
_MARKUP = re.compile(r"<(?:(script|style)\b[^<]{0,20000}</\1|/?[a-zA-Z][^<>]{0,2000}|!--[^<>]{0,2000})>")
# NewsAPI ends its excerpts with "[+1234 chars]"; some collections of tweets write "URL" for a link.
_LINK = re.compile(r"https?:\S*|www\.\S+|pic\.twitter\.com\S*|\[\+\d{1,9} chars\]|URL\b")
_DATELINE = re.compile(
    rf"\s*(?:(?:{_PLACE} ?)?\({_AGENCY}\) ?[-–—:]{{0,2}}"
    rf"|[A-Z]{{3,20}}(?: [A-Z]{{2,20}}){{0,2}}(?:, {_NAME}(?: {_NAME})?)? ?(?:[–—]|--|- )"
    r"|(?:New Delhi|NEW DELHI|Mumbai|MUMBAI|Bengaluru|Chennai|Kolkata|Hyderabad|Washington|London):)"
)
_CREDIT_WORD = r"(?:featured? )?(?:photo(?:graph)?|image|picture|screenshot|screengrab|illustration)s?"
_CREDIT = re.compile(
    rf"[(\[](?i:(?:file |ap )?{_CREDIT_WORD}|credit)\b[^()\[\]\n]{{0,120}}[)\]]"
    rf"|\b(?=[A-Z])(?i:(?:file )?{_CREDIT_WORD}(?: (?:credits?|source|courtesy|via|by)\b:?|:)|credit:)"
    # The credit runs on through names and ends with its line or sentence, so that it cannot swallow a paragraph.
    r"(?:[ /,©]{1,3}(?:[A-Z](?:\.|[\w'’-]{0,24})|of\b|for\b|via\b|screen ?\w{0,8}|video\b)){0,12}\.?"
)
_CREDIT_HINTS = ("photo", "image", "picture", "screen", "illustration", "credit")
_SIGNATURE = re.compile(rf"\(?\b{_AGENCY}\b\)?")
_DATE = re.compile(rf"{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}")
_FURNITURE = re.compile(
    r"^[ \t]{0,20}(?:advertisement|story continues|continue reading|read (?:more|also|next)|also read|related:"
    r"|click here|sign up|subscribe|follow (?:us|him|her)|like us on|share (?:this|on)|copyright|©|all rights reserved"
    r"|loading\.|% of readers think|headline: bitcoin|the post .{1,200} appeared first)[^\n]{0,200}$",
    re.IGNORECASE | re.MULTILINE,
)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _character(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]))


def without_markup(text: str) -> str:
    if "<" in text:
        text = _MARKUP.sub(_blank, text)
    return _LINK.sub(_blank, _ENTITY.sub(_character, text))


def without_boilerplate(text: str) -> str:
    text = _FURNITURE.sub(_blank, text)
    lowered = text.lower()
    if any(hint in lowered for hint in _CREDIT_HINTS):
        text = _CREDIT.sub(_blank, text)
    # A forger's dateline may stand before the text's own.
    end = 0
    while dateline := _DATELINE.match(text, end):
        end = dateline.end()
    return _DATE.sub(_blank, _SIGNATURE.sub(_blank, " " * end + text[end:]))
