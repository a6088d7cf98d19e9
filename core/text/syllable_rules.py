"""What makes a syllable in each language that is written with an alphabet.

A word has a syllable for each *nucleus*. Of the consonants between two nuclei, the later syllable
takes the longest *onset* that the language allows, or else the last one.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from singline.core.text import english


class Rules(NamedTuple):
    nucleus: str
    onsets: str = "(?!)"
    closed: tuple[str, ...] = ()  # letters that stay with the vowel before them


_V = "aeiouyà-æè-ïò-öø-ýÿāăąēėęěīįıōőœūůűųơưạ-ỹ"
_VOWEL = f"[{_V}]"
_Y = f"(?:(?<!{_VOWEL})y(?!{_VOWEL}))"  # a vowel only between consonants
_PLAIN = f"(?:(?!y){_VOWEL}|{_Y})"
_STOP_LIQUID = "[pbcgfk][lr]|[td]r"

_FR_SILENT_ENT = (
    r"(?<=[aoi]i|ss|nn|ll|tt|mm(?<!comm|[ae]mm)|rr(?<!torr)|ch|gn|[qg]u(?<!fréqu)|[bp]l|[bdtv]r|"
    r"[aeiou]s(?<!prés)|[aeiou]r(?<!par|fér|cohér)|[aeiou]v(?<!souv)|[aeiou]l(?<!tal|viol)|"
    r"[aeiou]n(?<!tin|man)|[nr][tcs](?<!cont)|[aeiou]t|mb|rl|\baim|[aeiou]ng)ent$"
)
_FR_VOWEL = f"(?![ëïü]){_VOWEL}"
_FR_NUCLEUS = (
    rf"(?:(?<={_VOWEL}.*)(?<!^[qg]u|'[qg]u|'.)(?:es?$|{_FR_SILENT_ENT})|(?<=[qg])u(?='?{_VOWEL}))"
    rf"(*SKIP)(*FAIL)|[ao]y(?={_VOWEL})|uy(?={_VOWEL})|é(?!es?$)|a(?=[éèo](?!û))|o(?=[aéè])"
    rf"|(?<=[bcdfgptv][lr])(?:i|ou)(?=[aéoè]|e[^s])|(?<=^p)a(?=ys)|{_VOWEL}(?:{_FR_VOWEL})*"
)

_GLIDE = "[iuü]"
_IBERIAN_SILENT_U = "(?<=[qg])u(?=[eiéíê])(*SKIP)(*FAIL)"
_SLAVIC = Rules(
    rf"ou|au|(?<![{_V}])[rlŕĺ](?![{_V}])(?<=.[rlŕĺ])(?!j)|{_VOWEL}",
    "[sšzž]?[pbtdkgvfh][rlř]|[sš][tpk]|ch|d[zž]|[ln]j|[pbtdkgvmsc]j|[stdk]v",
)
_NORDIC = Rules(f"aa|[aeoø][iy]|au|øy|{_VOWEL}", f"{_STOP_LIQUID}|s?[kt]?j")
_FINNIC = Rules(rf"({_VOWEL})\1|[aeouyäöõü]i|[aeio]u|[äöe]y|ie|uo|yö|{_VOWEL}")
_AUSTRONESIAN = Rules(f"a[iu]$|(?!y){_VOWEL}", "n[gy]|sy|kh|[cst]h|[pbtdkg]r")

_RULES = {
    "en": Rules(english.NUCLEUS, english.ONSETS, english.CLOSED),
    "fr": Rules(_FR_NUCLEUS, r"(?:[pbcgf][lr]|[tdv]r|[cpt]h|gn|[qg]u|\p{L})'?h?(?<![nlrs]h)"),
    "es": Rules(
        f"{_IBERIAN_SILENT_U}|{_GLIDE}?[aeoáéó](?:[iu](?![aeoáéó])|y$)?|{_GLIDE}[iuíú]y?|{_PLAIN}",
        f"{_STOP_LIQUID}|ch|ll|rr|[qg]u",
    ),
    "it": Rules(
        f"(?<=^(?:m|t|s|d|v|z|l|br|sp|))[iu](?=[aoe]$)|(?<=[rlsdfn])(?<!gl)i(?=[ae]$)(?<!ari|ori)"
        f"|(?<=^pa)u|a(?=ur[ao])|[iu]{{0,2}}[aeoàèéòó](?:[iu](?![aeoàèéòó]))?|[iu][iuìù]|{_PLAIN}",
        f"s?(?:{_STOP_LIQUID}|[cg]h|gn|[bcdfglmnpqtv])",
    ),
    "pt": Rules(
        f"(?<=[qg])[uü](?={_VOWEL})(*SKIP)(*FAIL)|ã[eoi]|õe"
        f"|[aeouáéóêô][iu](?!u|nh|[nm][^{_V}]|[mrz]$)|iu|{_PLAIN}",
        f"{_STOP_LIQUID}|vr|[cln]h|[qg][uü]",
    ),
    "de": Rules(
        f"(?<=q)u(*SKIP)(*FAIL)|aa|ee|oo|ie|[ae][iuy]|äu|ou|(?<=t)io(?=n)|{_PLAIN}|(?<=[^{_V}])y",
        r"sch[lmnrw]?(?<![aeiouäöü]sch[lmnrw])(?<!^.*[^r]schl(?=ich))|(?<=^(?:ge|be|ver|er|zer|ent))"
        r"(?:s[pt]r?|sch[lmnrw]|[bfgkp]l|kn|zw|pf)|(?<=[^aeiouäöü])s[pt]r|[bdfgkpt]r|[cpt]h|ck|qu"
        r"|(?<=[^aeiouäöü])[bfkp]l(?!ich|os|ing)",
        ("(?<=^[vz]?e)r(?=[aiouäöü])|(?<=^(?:üb|unt|hint)e)r(?=[aiou])",),
    ),
    "nl": Rules(
        f"[aoe]ei|aai|ooi|[ie]eu|aa|ee|oo|uu|ie|oe|eu|ui|[ao]u|[ea]i|ij|{_PLAIN}",
        f"{_STOP_LIQUID}|[vw]r|schr?|ch",
    ),
    "pl": Rules(
        f"i?{_VOWEL}(?:(?<=[ae])u(?<!nau|zau|ieu))?",
        "(?:[pbtdkgwf]|ch)(?:rz|[rlł])|[cdrs]z|ch|d[źż]|szcz|ś[cćm]|s[tk]",
    ),
    "ro": Rules(
        f"(?<={_VOWEL}.*[^{_V}])(?<![bcdfgpt][lr])i$(*SKIP)(*FAIL)"
        f"|(?:[eo](?=a)|e(?=o)|(?<=^|[cg]h?|{_VOWEL})i(?={_VOWEL}))?{_VOWEL}(?:[iu](?!{_VOWEL}))?",
        f"{_STOP_LIQUID}|[cg]h",
    ),
    "hu": Rules(f"(?!y){_VOWEL}", "dzs|[cz]s|[ds]z|[glnt]y"),
    "lt": Rules(f"i?(?:a[iu]|ei|u[oi]|ie|{_VOWEL})", f"[sš]?(?:{_STOP_LIQUID}|[ptk])|ch|d[zž]"),
    "vi": Rules(f"{_VOWEL}+", "ngh?|[cgknpt]h|tr"),
    "ja": Rules(
        r"[aeiouāēīōūâêîôû]|n(?![aeiouyāēīōūâêîôû])(?<=.n)|(?<=[aeiou])m(?=[bp])",
        "[sc]h|ts|[kgnhbpmrj]y",
        ("'",),
    ),
    **dict.fromkeys(["cs", "sk", "sl", "hr", "bs", "sr"], _SLAVIC),
    **dict.fromkeys(["sv", "da", "no", "nb", "nn", "is"], _NORDIC),
    **dict.fromkeys(["fi", "et"], _FINNIC),
    **dict.fromkeys(["tl", "id", "ms", "sw"], _AUSTRONESIAN),
    **dict.fromkeys(["tr", "az"], Rules(f"(?!y){_VOWEL}|ə")),
    "ko": Rules("y?(?:ae|e[ou]|oe|ui|oo|ee|[aeiou])", "kk|tt|pp|ss|jj|[cs]h|[^n]?[wy]"),
}
_RULES["lv"] = _RULES["lt"]
_RULES["ca"] = _RULES["gl"] = _RULES["es"]
_RULES["af"] = _RULES["nl"]
_ANY_LATIN = Rules(f"[aeo][iu]|ee|oo|{_PLAIN}", f"{_STOP_LIQUID}|[cpst]h")

_SCRIPTS = {
    "Cyrillic": Rules(
        r"[аеёиоуыэюяіїєәөүұ]\p{M}*|(?<=[бвгдзкмпстфхцчшж])р(?=[бвгдзкмнпстфхцчшжћђ])",
        "[сз]?[пбтдкгвфх][рл]ь?|ст?в|с[тпк]ь?|д[жз]|[^й][ьъ']",
    ),
    "Greek": Rules(
        r"(?:(?<=\p{L})(?<![βγδθκπτφχ]ρ)(?:[εο]?ι|υ)(?=[αάοόεέωώ]))?"
        r"(?:[αεου][ιί]|[αεο][υύ]|[άό][ιη]|[αάεέηήιίϊΐοόυύϋΰωώ])",
        "σ?[βγδθκπτφχ][ρλ]|σ[βγθκμπτφχ]|μπρ?|ντρ?|γ[κγν]|τ[σζ]|[φχπκ]τ|[μπκχθ]ν",
    ),
    "Armenian": Rules("ու|[աեէըիոօև]"),
    "Georgian": Rules("[აეიოუ]"),
}
_BULGARIAN = _SCRIPTS["Cyrillic"]._replace(nucleus=r"[аеиоуъюяѝ]\p{M}*")
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _SCRIPTS))


def syllable_starts(word: str, language: str | None) -> list[int]:
    """Where each syllable starts in a run of lower-case letters. None does, if it has no vowel."""
    nucleus, onset, *closed = _compiled(_rules_for(word, language))
    nuclei = [match.span() for match in nucleus.finditer(word)]
    starts = [0] if nuclei else []
    for (_, after), (before, _) in pairwise(nuclei):
        held = (match.end() for match in (each.match(word, after) for each in closed) if match)
        after = next((end for end in held if end <= before), after)
        starts.append(_onset_start(word, after, before, onset))
    return starts


def _onset_start(word: str, after: int, before: int, onset: regex.Pattern[str]) -> int:
    for start in range(after, before - 1):
        if (match := onset.match(word, start)) and match.end() == before:
            return start
    return max(after, before - (2 if word[before - 1] == "'" else 1))


def _rules_for(word: str, language: str | None) -> Rules:
    if not word.isascii() and (script := _SCRIPT.search(word)):
        name = script.lastgroup or ""
        return _BULGARIAN if (name, language) == ("Cyrillic", "bg") else _SCRIPTS[name]
    return _RULES.get(language or "", _ANY_LATIN)


@cache
def _compiled(rules: Rules) -> list[regex.Pattern[str]]:
    return [regex.compile(pattern) for pattern in (rules.nucleus, rules.onsets, *rules.closed)]
