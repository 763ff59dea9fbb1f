"""Plays, Aozora markup, hyphens, handles and Turkish capitals. A model wrote the texts."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import DISPUTED, GREEK, case_of, remix
from verifier.text.normalize import normalize
from verifier.text.text import Text

SPEECHES = [
    "Where were you all winter?",
    "At sea.",
    "All of it? You might have written (if only a line) to your mother.",
    "No.",
    "I kept your supper warm until March,\nAnd then I gave it to the dog.",
    "No.",
    "Is that all that you can say?",
    "It is a good dog.",
    "The boat is in, and they want him on the quay.",
    "Then he had better go.",
]
SPEAKERS = ["Nora", "Old Tom"] * 5
LAYOUTS = [
    "{NAME}.\n{speech}",
    "{NAME}\n{speech}",
    "{NAME}, bas.\n{speech}",
    "{NAME}: {speech}",
    "{NAME}. {speech}",
    "{NAME}.—{speech}",
    "{NAME} - {speech}",
    "{NAME}\t{speech}",
    "{NAME} [rising]. {speech}",
    "{NAME} (aside, to the dog): {speech}",
    "{NAME}. (Sits down.) {speech} [Exit.",
    "          {NAME}\n     (quietly)\n{speech}",
    "{name}.\n{speech}",
    "{name}:\n{speech}",
    "{name}: {speech}",
    "  _{name}._ {speech}",
    "{name} (yawns). {speech}",
]


def write_play(layout, separator="\n\n", heading="ACT I\n\nSCENE 2. A kitchen.\n\nA table, and a lamp on it."):
    turns = [
        layout.format(name=name, NAME=name.upper(), speech=speech)
        for name, speech in zip(SPEAKERS, SPEECHES, strict=True)
    ]
    return separator.join(
        [heading, *turns[:4], "(A knock at the door.)", *turns[4:8], "Enter a Boy, running.", *turns[8:]]
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_play_keeps_only_its_speeches(layout, separator):
    text = Text(write_play(layout, separator))
    assert text.string.split() == " ".join(SPEECHES).split()
    assert text.left_out_words.keys() == {"speaker label", "stage direction"}


@pytest.mark.parametrize(
    "heading",
    ["", "ACTE PREMIER\n\nSCÈNE II\n\nNORA, OLD TOM.", "Erster Aufzug\nEine Küche.", "ДЕЙСТВИЕ ПЕРВОЕ", "ESCENA IV"],
)
def test_a_scene_heading_goes_with_its_setting(heading):
    assert Text(write_play("{NAME}. {speech}", heading=heading)).string.split() == " ".join(SPEECHES).split()


@pytest.mark.parametrize(
    ("heading", "labels", "speech"),
    [
        ("Явление 1", ["Нора. ", "Фома (зевает). "], "Где ты был всю зиму, скажи на милость?"),
        ("第一幕", ["王大娘：", "老李 （坐下）"], "你整个冬天都到哪里去了？"),
        ("第一場", ["太郎\u3000", "花子\u3000"], "冬の間、どこにいたのですか。"),
    ],
)
def test_plays_in_other_scripts(heading, labels, speech):
    speeches = [speech[index:] for index in (0, 1, 2, 4, 5, 7)]
    turns = [label + each for label, each in zip(labels * 3, speeches, strict=True)]
    assert Text("\n".join([heading, *turns])).string.split() == " ".join(speeches).split()


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(SPEECHES * 2),
        "\n".join(f"{word}, I see.\nThat makes {n} of them." for n, word in enumerate(["Yes", "No", "Well"] * 3)),
        "\n\n".join(f"{label}: it is (on the whole) number {n}." for n, label in enumerate(["Pros", "Cons"] * 4)),
        "\n\n".join(f"{title}. Lane had {n} hats." for n, title in enumerate(["Mr", "Mrs"] * 4)),
    ],
)
def test_recurring_openings_do_not_make_a_play(text):
    assert Text(text).left_out_words.keys() <= {"repeated"}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("朝の市場《いちば》へ行った。", "朝の市場へ行った。"),
        ("大きな｜麦藁帽子《ストローハット》と｜パン屋《bakery》", "大きな麦藁帽子とパン屋"),
        ("［＃３字下げ］雨だった［＃「だった」に傍点］。", "雨だった。"),
        ("雨の※［＃「さんずい＋尓」、第3水準1-2-3］《みち》を歩く。", "雨のを歩く。"),
        (
            f"雨\n某\n{'-' * 30}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n{'-' * 30}\n"
            "雨が降る。\n\n底本：「雨」某社\n入力：某",
            "雨が降る。",
        ),
        ("我昨天读了《长河》和《雨》。", "我昨天读了《长河》和《雨》。"),
        ("あの《ひまわり》を見た。", "あの《ひまわり》を見た。"),
    ],
)
def test_aozora_markup_leaves_the_base_text(marked, expected):
    assert Text(marked).string == expected


@pytest.mark.parametrize("hyphen", ["¬\n", "⸗\n", "¬ \r\n", " ¬\n", "⹀\n", "\u00ad\n", "=\n", "¬ ", "⸗"])
def test_a_transcribed_hyphen_joins_its_word(hyphen):
    broken = re.sub(r"(?<= [a-z]{3})(?=[a-z]{4})", hyphen, DISPUTED)
    assert Text(broken).words.tolist() == Text(DISPUTED).words.tolist()


def test_logical_operators_stay():
    assert normalize("if ¬p and (¬q) then x=\ny") == "if ¬p and (¬q) then x=\ny"


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("@ann_lane77 so true #mondays #tea2go", "so true"),
        ("@ann: ask @tom.weir, or @hale@social.example!", "ask, or!"),
        ("ask <@U0123> or u/ann_lane in <#C01|general> today", "ask or in today"),
        ("привет @аня #чай и #चाय ok", "привет и ok"),
        ("今天#喝茶#很好 @小王 你呢", "今天很好 你呢"),
        ("see https://a.example/wiki/Tee_(Getränk)#top, or t.co/a1B2.", "see, or."),
        ("我看了https://a.example/x这个", "我看了这个"),
    ],
)
def test_handles_hashtags_and_links_are_left_out(post, expected):
    assert Text(post).string == expected


def test_other_uses_of_the_signs_stay():
    text = "We meet @5pm, @ the gate: C# is my #1 and/or f@#k it, says ann@a.example."
    assert Text(text).string == text


TURKISH = (
    "İlk işim kapıyı açmak oldu, çünkü evde ekmek kalmamıştı. İzmir'de yaşlı bir komşum vardı; sizin gibi o da "
    "sabahları erken kalkıp çarşıya iner, bir iki simit alırdı."
)


@pytest.mark.parametrize(
    "to_upper_case",
    [
        str.upper,
        lambda text: text.replace("i", "İ").upper(),
        lambda text: text.replace("i", "I\u0307").upper(),
    ],
)
def test_turkish_in_capitals_has_the_words_of_its_original(to_upper_case):
    known, questioned = remix(TURKISH, 0, 300), remix(TURKISH, 1, 300)
    problem = case_of([known], to_upper_case(questioned))
    assert set(problem.questioned.words.tolist()) == set(problem.known[0].words.tolist())


def test_a_turkish_heading_does_not_lower_another_script():
    text = f"İZMİR ÜNİVERSİTESİ\n{GREEK}"
    assert normalize(text) == text


FRAGMENTS = [
    *("\n", "\n\n", " ", "\t", ".", ":", ",", "(", ")", "[", "]", "NORA", "\nTOM. ", "\nNORA\n", "\nAnn: ", "ACT I"),
    *(
        "Exit",
        "yes",
        "@",
        "#",
        "<@",
        ">",
        "u/",
        "www.",
        "a.com/",
        "漢",
        "《",
        "かな",
        "》",
        "｜",
        "［＃",
        "］",
        "¬",
        "⸗",
    ),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=120).map("".join))
def test_cuts_keep_the_order_of_the_remaining_characters(raw):
    text = Text(raw)
    remaining = iter(normalize(raw))
    assert all(character in remaining for character in "".join(text.string.split()))
    assert text.left_out or text.string == normalize(raw)


@given(st.sampled_from(LAYOUTS), st.lists(st.integers(0, 999), min_size=6, max_size=20, unique=True))
def test_any_speeches_survive_any_layout(layout, seeds):
    speeches = [f"Well, {remix(re.sub(r'[^a-z ]', '', DISPUTED), seed, 9)}." for seed in seeds]
    names = ["Nora", "Tom"] * 10
    turns = [
        layout.format(name=name, NAME=name.upper(), speech=each) for name, each in zip(names, speeches, strict=False)
    ]
    assert Text("\n\n".join(["ACT I", *turns])).string.split() == " ".join(speeches).split()
