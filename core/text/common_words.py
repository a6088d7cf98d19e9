"""Each language's commonest words, which tell most lyrics apart with no model."""

_LISTS = {
    "en": """the and you i to a me my it in of is that your we on for all be love no not don't i'm
        it's can with know so but like this what when just will now are was have if do up out got
        get never one time go baby down there they he she can't you're i'll want see way how from
        at our her his come let make take feel say heart""",
    "es": """de que la el y no en a me mi te lo se un tu yo es por los con una si las ya amor como
        para del más mas pero todo al sin ti quiero qué cuando porque soy hay tú nada solo vida su
        está eres estoy nos le corazón corazon así ni tengo hoy siempre bien muy""",
    "fr": """de la le je et les tu un à pas que des on me en qui dans est c'est il pour mon ne moi
        une ma mais plus du te toi sur tout ça j'ai nous vous si au comme mes ce se suis elle sans
        a y quand même avec fait bien rien ton veux sont être t'es qu'on où""",
    "de": """ich und die du der nicht das ist in es ein wir zu mich mir dich den so was mit sie auf
        dir doch wie nur im an wenn sich mein für noch auch alles bin von eine dem aus mehr kann
        uns da hab will man dann immer bist sind dass meine hier er nach hat""",
    "it": """e che di non la il un a mi in è per ti se ma io più le con una come si me te tu sei
        del ho i sono da ci cosa mio solo amore lo mai tutto nel mia così al c'è della quando anche
        perché poi gli questo ora senza ancora qui""",
    "pt": """que de o a e eu não é do me um você te se em no com meu da pra mais na uma por amor
        minha só os vou tudo sem seu mas mim ser quando vai tem como sei vida para sou bem quero
        ao já foi nem quem ela coração sua isso muito""",
    "nl": """ik de je en het een dat is niet van in me maar op die met mij voor zo wat jij als we
        er te zijn nog ben mijn dan aan naar ze heb al jou nu om meer weer wil kan ook hij geen
        alles was bij""",
    "sv": """jag och du det att i en är som på inte mig dig vi så för med har till av den om men
        min kan vill allt när nu ett här var bara ska de din vad där alla aldrig från hon""",
    "da": """jeg og du det at i en er som på ikke mig dig vi så for med har til af den om men min
        kan vil alt når nu et her var bare skal de din hvad der aldrig fra noget os ud lidt""",
    "no": """jeg og du det at å i en er som på ikke meg deg vi så for med har til av den om men min
        kan vil alt når nå et her var bare skal de din hva der aldri fra noe oss ut litt""",
    "fi": """ja on ei se mä kun en sä niin mun että oon sun mut nyt vain jos kuin sen ole minä sinä
        kaikki voi me oli vaan mitä sua mua vielä mutta hän tää aina jo ovat myös joka""",
    "et": """ja on ei ma see sa kui et mu me nii kõik veel mis oma su ka ta mind sind siis vaid
        aga olen oli mul seda nüüd kes või ära siin""",
    "pl": """nie i się w to na że z do mnie jak co ja mi jest tak a o ty już ci ale za cię po tylko
        mam czy dla gdy bo jestem wiem być sobie tym od może nas mój jeszcze przez""",
    "cs": """a se to na je že v já mi jsem si jen tak s do mě co ty z jak když ale už o tě mám ti
        za jako není všechno pro nás být jsi by který jsme ještě také""",
    "sk": """a sa to na je že v ja mi som si len tak s do ma čo ty z ako keď ale už o ťa mám ti za
        nie všetko pre nás byť sme by ktorý ešte aj sú""",
    "hr": """i je da se u ne na mi me ti sam ja za a to te sve što si od kad s ali kao nije samo
        još bi su sa tebe mene moja nema će smo koji ili""",
    "sl": """in je da se v ne na mi me ti sem jaz za pa to te vse kar si od ko z kot ni samo še bi
        so s tebe moja bo ki že kaj tudi naj zdaj""",
    "hu": """a az és nem hogy egy is én csak meg már van el de te ha még mint ez minden úgy nincs
        volt vagy most mert kell mi fel ki nekem vagyok itt így lesz""",
    "ro": """și şi si de în nu să sa că la mă cu te ce pe e o eu tu mai un din ca am dar tot ai
        când mea tine doar mine se pentru sunt fi meu care este""",
    "tr": """bir ve bu ben sen ne de da gibi beni seni bana o her çok için yok mi ki var ama daha
        benim sana aşk gel hiç kadar senin değil gün yine ya bile şimdi gece olsun canım oldu""",
    "lt": """ir aš tu kad į man tik tai kaip su mano ne bet tavo vėl taip dar iš tave kai mes kas
        nes ar jau tau mane yra buvo kur""",
    "lv": """un es tu ir ka kā man ar uz no tev tā tik vēl kas mēs par bet lai ja nav kad mani tevi
        viss to tas jau būs arī""",
    "ca": """i de que la el a no en un és per amb em les els una més tot si com del jo tu et però
        al ens meu quan hi ja ho sóc vull aquest""",
    "id": """yang aku kau dan di ku tak ini cinta kita kamu akan untuk ada dengan hati dalam tidak
        itu bisa semua hanya saat ke dari pernah selalu lagi ingin""",
    "tl": """ang ng sa na ko ako ka at mo ay ikaw lang mga pa di hindi kung ba may kita ito pag
        puso lahat siya para naman sana tayo wala pala""",
    "vi": """em anh không là tôi một và có những người cho ta trong yêu đã khi còn như về đi của
        sẽ với này được mình""",
    "sw": """na ya wa kwa ni za la wewe mimi sana yangu wangu yako kama tu moyo nini hapa bwana
        mungu sasa katika kila""",
    "ru": """и в не я на ты что с а меня как мне но все всё это так тебя за мы по только мой к из
        нет он был где тебе когда если ещё еще бы моя""",
    "uk": """і в не я на ти що з а мене як мені але все це так тебе за ми по тільки мій до у й та
        де тобі коли ще моя він бо""",
    "bg": """и в не аз на ти че с а ме как ми но това така те за да се е си от ще съм като теб мен
        само няма всичко""",
    "sr": """и у не ја на ти што са а ме као ми али то све те за да се је си од ће сам тебе мене
        само нема кад још""",
    "ar": """في من على يا ما و أنا انا لا كل اللي ولا مع عن كان حبيبي قلبي انت أن هذا الى إلى""",
    "fa": """و در به از که من تو را با این یه رو تا بی چه هم نیست است برای دل ما شد""",
    "ur": """ہے کے میں کی سے اور کا کو نہیں ہیں تو یہ دل ہو بھی ہم تم کیا نے""",
}

COMMON_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
