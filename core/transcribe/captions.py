"""What Whisper writes where it hears no words, having learnt from the subtitles of videos."""

from itertools import accumulate

import regex

from singline.core.transcribe.guess import Guess

_CREDITS = (
    "sous-titr|subtitles? by|subt[ií]tulos|untertitel|sottotitoli|legendas? p|ondertitel|субтитр"
    "|υπότιτλοι|altyazı|字幕|amara\\.org|thanks? (you )?for watching|gracias por ver"
    "|merci d'avoir regardé|продолжение следует|ご視聴|시청해"
)
_MUSIC = "Music|Música|Musica|Musique|Musik|Muziek|Müzik|Музыка|Μουσική|音楽"
_THANKS = "Thank you|Gracias|Merci|Vielen Dank|Grazie|Obrigad[oa]|Спасибо"
_CAPTION = regex.compile(
    rf"(?i:{_CREDITS}).*|(?:(?<!\p{{L}})(?:{_MUSIC})\W*)+$|^\W*(?:(?:{_THANKS})\W*)+$"
)


def without_captions(guesses: list[Guess]) -> list[Guess]:
    """One window's words, less the credit or the description that it ends in."""
    caption = _CAPTION.search("".join([guess.text for guess in guesses]))
    ends = accumulate([len(guess.text) for guess in guesses])
    pairs = zip(guesses, ends, strict=True)
    return [guess for guess, end in pairs if not caption or end <= caption.start()]
