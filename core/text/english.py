"""The patterns that find syllables in English, whose spelling needs the most of them."""

_VOWEL = "[aeiouyà-æè-ïò-öù-ý]"
_CONSONANT = "[b-df-hj-np-tv-xzç]"
_BEFORE_LE = "[b-df-hj-km-np-tvxz]"

# A silent e stays silent inside a compound: some|thing, fire|works.
_STEMS = (
    "som|hom|lov|lif|tim|ther|wher|her|fir|sid|whit|hous|ic|gam|nam|lik|car|hop|saf|wid|lon|nin|"
    "grav|ston|smok|spac|fac|rac|plac|bas|stat|mak|tak|wak|els|mor|for|war|bar|hors|peac|pric|"
    "fram|guid|shar|whol|com|pip|lat|not|sam|pin|ros|lim|win|lak|wav|shak"
)
_SECOND_PARTS = (
    "thing|time|where|how|day|what|one|body|work|way|line|land|town|sick|less|man|men|light|place|"
    "fl[yi]|fore|by|walk|yard|ball|ship|head|foot|house|book|teen|more|up|cream|side|song|over|"
    "hold|style|spread|cast|back|wise|play|sale|wolf|wife|long|boat|room|made|free|mate|bird|stone"
)
_SUFFIXES = "ly|less(?:ly|ness)?|ful(?:ly)?|ness|ments?|some|(?<=(?:saf|nin)e)ty"

_SOUNDED_E = (
    "(?<=^(?:mayb|recip|karaok|coyot|sesam|(?:apo|cata)stroph|ukulel|final|anim|caf))e(?=s?$)"
    "|(?<=^(?:nak|wick|crook|r[au]gg|jagg|wretch|belov))e(?=d$)|(?<=[b-dgkpt]r)e(?=[sd]?$)"
)
_SILENT = (
    rf"(?<={_VOWEL}.*(?:{_CONSONANT}|[gq]u(?<!argu))|{_VOWEL}y)e(?:"
    rf"(?<!{_BEFORE_LE}le)(?:$|'(?:s|d|ll|ve|re)$|(?<![cgsxz]e|[cs]he)s$|(?<![td]e)d$)"
    rf"|(?<!{_BEFORE_LE}[lr]e)(?=(?:{_SUFFIXES})$)(?<!^ele|vehe))"
    rf"|(?<=^(?:{_STEMS}))e(?={_SECOND_PARTS})"
    "|(?<=^ev)e(?=ry|ning)|(?<=^bus)i(?=ness)|(?<=^diff|^int)e(?=ren|rest)|(?<=ic)a(?=lly)"
    "|(?<=q)u|(?<=g)u(?=[aeiy])(?<!argu)|(?<=^|'|^be|aw|an(?=yon$))y(?=[aeiou])"
)
# The first of two vowels that are sung apart: li|on, go|ing, i|de|a.
_HIATUS = (
    rf"{_VOWEL}[aeiou]?[yw]?(?=ing(?:s|ly)?$)|(?:^|(?<=^[gdb]))[oe](?=in$)|ee(?=in$)|y(?=in$)"
    "|(?<![cgstx]|[cs]h|ll|rr(?=iage)|n(?=io[nr])|v(?=iou?r))i(?=[aou])|(?<=^g)i(?=a)"
    "|(?<=[ct])i(?=at[ei]|o$)|(?<=^sc)i(?=en)|(?<![cnt]|^.?fr)i(?=en(?:c|t|s?$))|i(?=et)"
    rf"|(?<={_VOWEL}.*[^aeiouyd])i(?=e(?:rs?|st)$)|u(?=a|e[lnt]|in(?!g)|id$|ici|itio|o)"
    "|(?<=^(?:id|ar|lin|nucl|op|(?:re)?cr(?=eat[eio])|th(?=eat)|r(?=eact|eali)))e(?=a)"
    "|(?<![gcp])e(?=o(?!u))|(?<=^r|mus)e(?=u)|(?<=^p)o(?=e[mt])|(?<=^ch)a(?=os)|(?<=h|s)o(?=ev)"
    "|(?<=[^aeiou])y(?=[ao]|e[rt])"
)
_VOWEL_GROUP = (
    "^eye|[aeiou]+(?:(?<=[aeo])w(?![aiouyh]|e[^rdl])|(?<=^[^aeiouy]*[aeo])w(?<!^aw)(?!ard)"
    "|y(?!ond|ou))?(?:(?<=[wy])e(?=[sd]?$))?|ye(?=[sd]?$)"
)
_SUNG_CONSONANT = "(?<=[dszv])n(?='t$)|(?<=th|[aeiou]s)m(?=s?$)|(?<=d')v(?=e$)|(?<=t')(?:ll|d)$"

NUCLEUS = (
    f"{_SOUNDED_E}|(?:{_SILENT})(*SKIP)(*FAIL)|{_HIATUS}|{_VOWEL_GROUP}|{_VOWEL}|{_SUNG_CONSONANT}"
)
ONSETS = (
    "(?<=[^aeiouy])s(?:[ptc]r?|qu)(?<!s[ptc](?=ing|ed|er$))|[bcfgp]l|[bcdfgpt]r|[tdkz]l(?=e[sd]?$)"
    "|thr|[cpstw]h|[qg]u|sty|spr"
)
CLOSED = ("[^aeiou]+(?:e(?!r[ae]n|res)|(?=n't|'ve|'ll|'d))", "ck|x|gh|ng(?=ing|in$)")
