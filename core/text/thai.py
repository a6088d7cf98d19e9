"""Thai syllables and their sounds, as far as spelling shows them."""

import regex

LETTERS = r"\u0e01-\u0e3a\u0e40-\u0e4e"

_CONSONANTS = """ก:k:k ขฃคฅฆ:kh:k ง:ng:ng จฉชฌ:ch:t ซศษส:s:t ญ:y:n ย:y:i ฎด:d:t ฏต:t:t ฐฑฒถทธ:th:t
    ณน:n:n บ:b:p ป:p:p ผพภ:ph:p ฝฟ:f:p ม:m:m รฤ:r:n ลฦฬ:l:n ว:w:o หฮ:h: อ::""".split()
_INITIAL = {each: row.split(":")[1] for row in _CONSONANTS for each in row.split(":")[0]}
_FINAL = {each: row.split(":")[2] for row in _CONSONANTS for each in row.split(":")[0]}
# A vowel's parts, written before, over and after its consonant. Normalised, ำ is two characters.
_VOWELS = dict(
    pair.split(":")
    for pair in """ะ:a ั:a า:a รร:an ํา:am ิ:i ี:i ึ:ue ื:ue ือ:ue ุ:u ู:u เ:e เะ:e แ:ae แะ:ae โ:o โะ:o
    อ:o เาะ:o เอ:oe เอะ:oe เิ:oe เีย:ia เือ:uea ัว:ua ว:ua ใ:ai ไ:ai เา:ao""".split()
)
_TONE = "[็-๋]*"
_OPENS = f"(?:{_TONE}[ะ-ูํ]|[็-๋]|อ(?!{_TONE}[ะ-ูํย]|[็-๋]))"  # follows a consonant that starts a syllable
_SYLLABLE = (
    r"(?P<before>[เ-ไ])?"
    rf"(?P<onset>ห[งญนมยรลว](?=.)|อย(?={_TONE}[าู])|[กขคปพตผ][รล](?={_OPENS}|[ก-ฮ])|[กขค]ว(?={_OPENS})"
    rf"|[ก-ฮ]){_TONE}"
    rf"(?P<after>(?<=เ.{{1,3}})ี{_TONE}ย|ื{_TONE}อ|ั{_TONE}ว|ํ{_TONE}า|[ัิ-ู]|าะ?|ะ|รร"
    rf"|อ(?!{_TONE}[าิ-ูั])ะ?|(?<![เ-ไ].{{1,2}})ว(?=[ก-ฮ](?!{_OPENS})))?{_TONE}"
    rf"(?P<final>(?<!ะ|ํ{_TONE}า|[ใไ].{{1,2}})[ก-ฮ](?!{_OPENS}|์))?(?:[ก-ฮ]{{1,2}}[ิุ]?์)?"
)


def syllable_starts(word: str) -> list[int]:
    return [0, *[match.start() for match in regex.finditer(_SYLLABLE, word)][1:]]


def sounds(run: str) -> list[str]:
    """Each syllable's sound, on its first character. ๆ repeats the syllable before it."""
    found = [""] * len(run)
    for match in regex.finditer(_SYLLABLE, run):
        onset = match["onset"]
        onset = onset[1:] if len(onset) == 2 and onset[0] in "หอ" else onset
        written = regex.sub("[็-๋]", "", (match["before"] or "") + (match["after"] or ""))
        final = _FINAL.get(match["final"] or "", "")
        vowel = _VOWELS.get(written, "o" if final else "a")
        sound = "".join([_INITIAL[each] for each in onset]) + vowel + final
        found[match.start()] = sound
        if run.startswith("ๆ", match.end()):
            found[match.end()] = sound
    return found
