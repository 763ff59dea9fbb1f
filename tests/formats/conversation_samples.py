"""One conversation in every format, among text that neither speaker wrote. A model wrote all of it."""

import json
from html import escape

from tests.formats.samples import docx_members, paragraph, zipped

ANN, BO = "Ann Lee", "Bo"
MESSAGES = [
    (ANN, "are you at the pier yet?"),
    (BO, "no, the bus is stuck: roadworks again"),
    (ANN, "fine.\nI'll hold the café table until 10:30"),
    (BO, "order me something hot"),
    (ANN, "soup & bread it is <3"),
    (BO, "you're a saint"),
]
EXPECTED = {name: "\n".join(text for speaker, text in MESSAGES if speaker == name) for name in (ANN, BO)}
ACCOUNT_IDS = {ANN: "101", BO: "202"}
MARK = "\u200e"


def format_messages(template, messages=MESSAGES):
    return "".join(template.format(name=name, text=text, index=index) for index, (name, text) in enumerate(messages))


def build_android_log(timestamp="3/14/26, 9:05\u202fPM", placeholders=("<Media omitted>",), messages=MESSAGES):
    system_lines = ("Messages and calls are end-to-end encrypted.", f'{ANN} created group "Pier: Saturday"')
    messages = [*messages[:2], *((ANN, text) for text in placeholders), *messages[2:]]
    preamble = "".join(f"{timestamp} - {line}\n" for line in system_lines)
    return preamble + format_messages(f"{timestamp} - {{name}}: {{text}}\n", messages)


def build_ios_log(timestamp="14.03.26, 21:05:09"):
    return (
        f"[{timestamp}] Pier: {MARK}Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.\n"
        + format_messages(f"[{timestamp}] ~\u202f{{name}}: {{text}}\n", MESSAGES[:-1])
        + f"{MARK}[{timestamp}] {BO}: {MESSAGES[-1][1]} {MARK}Bild weggelassen\n"
        + f"{MARK}[{timestamp}] {ANN}: times.pdf • {MARK}2 Seiten {MARK}<Anhang: 0003-times.pdf>\n"
        + f"[{timestamp}] {ANN}: {MARK}Verpasster Anruf. {MARK}Zum Zurückrufen tippen\n"
    )


def build_telegram_chat():
    def build_message(name, text, **fields):
        sender = {"from": name, "from_id": f"user{ACCOUNT_IDS[name]}"}
        return {"id": 1, "type": "message", "date": "2026-03-14T21:05:09", **sender, "text": text, **fields}

    entities = [{"type": "mention_name", "text": "Bo"}, " are you ", {"type": "bold", "text": "at"}, " the pier yet?"]
    messages = [
        {"id": 0, "type": "service", "date": "2026-03-14T21:00:00", "actor": "Cy", "text": ""},
        build_message(ANN, [{"type": "blockquote", "text": "Theirs."}, *entities]),
        build_message(ANN, "Theirs.", forwarded_from=None),
        build_message(ANN, "", photo="photos/1.jpg"),
        *(build_message(*message) for message in MESSAGES[1:]),
    ]
    return {"name": "Pier", "type": "private_group", "id": 7, "messages": messages}


def build_discord_messages(name_key, user_type, system_type):
    def build_message(name, text, **fields):
        author = {"id": ACCOUNT_IDS.get(name, "9"), name_key: name, "bot": name not in ACCOUNT_IDS}
        return {"type": user_type, "content": text, "author": author, **fields}

    quoted = {"referenced_message": build_message(BO, "Earlier."), "mentions": [{"nickname": "Bo the Late"}]}
    return [
        build_message(ANN, f"> Theirs.\n@Bo the Late <@202> {MESSAGES[0][1]}", **quoted),
        build_message(ANN, "Pinned a message.", type=system_type),
        build_message("Tide Bot", "High tide is at noon."),
        *(build_message(*message) for message in MESSAGES[1:]),
    ]


def build_slack_messages(has_profiles):
    def build_message(name, text, **fields):
        profile = {"user_profile": {"real_name": name}} if has_profiles else {}
        return {"type": "message", "ts": "1.5", "user": f"U{ACCOUNT_IDS[name]}", "text": text, **profile, **fields}

    return [
        build_message(ANN, "<@U101> has joined the channel", subtype="channel_join"),
        build_message(ANN, "&gt; Theirs.\n<@U202> are you at <https://example.org/map|the pier> yet?"),
        build_message(ANN, "Build passed.", bot_id="B1"),
        *(build_message(name, escape(text, quote=False)) for name, text in MESSAGES[1:]),
    ]


_BANNER = "=" * 62
_HTML_MESSAGES = [(name, escape(text).replace("\n", "<br>")) for name, text in MESSAGES]
_SLACK_USERS = [{"id": f"U{id}", "name": f"u{id}", "profile": {"real_name": name}} for name, id in ACCOUNT_IDS.items()]
SLACK_EXPORT = {
    "users.json": json.dumps(_SLACK_USERS),
    "channels.json": "[]",
    "general/2026-03-14.json": json.dumps(build_slack_messages(False)[:4]),
    "general/2026-03-15.json": json.dumps(build_slack_messages(False)[4:]),
}
_TRANSCRIPT = "Project: Harbour Voices\nDate: 14 March\n\n" + format_messages("{name}: {text} [laughs]\n\n")
CONVERSATIONS = {
    "android.txt": build_android_log(),
    "ios.txt": build_ios_log(),
    "old-ios.txt": format_messages("14/03/16 21:05:09: {name}: {text}\n"),
    "whatsapp.zip": zipped(
        {
            "Chat de WhatsApp con Bo.txt": build_android_log(placeholders=["times.txt (archivo adjunto)"]),
            "times.txt": "Theirs.",
            "IMG-1.jpg": b"\xff\xd8",
        }
    ),
    "ios.zip": zipped({"_chat.txt": build_ios_log()}),
    "telegram.json": json.dumps(build_telegram_chat(), indent=1, ensure_ascii=False),
    "telegram-account.json": json.dumps({"about": "", "chats": {"list": [build_telegram_chat()]}}),
    "telegram.zip": zipped({"Export/result.json": json.dumps(build_telegram_chat()), "Export/files/a.txt": "Theirs."}),
    "telegram.txt": format_messages("{name}, [14.03.2026 21:05]\n[In reply to Cy]\n{text}\n\n")
    + f"{ANN}, [14.03.2026 21:06]\n[Forwarded from Cy]\nTheirs.\n",
    "telegram.html": '<div class="history"><div class="message service"><div class="body">14 March</div></div>'
    + format_messages(
        '<div class="message default"><div class="body"><div class="date">21:05</div><div class="from_name">\n{name}\n'
        '</div><div class="reply_to">In reply</div><div class="text">\n{text}\n</div></div></div>'
        '<div class="message default joined"><div class="body"><div class="forwarded body"><div class="from_name">Cy'
        '</div><div class="text">Theirs.</div></div></div></div>',
        _HTML_MESSAGES,
    ),
    "discord.json": json.dumps({"guild": {}, "messages": build_discord_messages("name", "Reply", "ChannelPinned")}),
    "discord-api.json": json.dumps(build_discord_messages("username", 0, 6)),
    "discord.txt": f"{_BANNER}\nGuild: Pier\nChannel: general\n{_BANNER}\n\n"
    + format_messages("[14-Mar-26 09:05 PM] {name}\n{text}\n\n{{Reactions}}\nwave (2)\n\n")
    + f"[14-Mar-26 09:06 PM] {BO} (pinned)\nJoined the server.\n\n{_BANNER}\nExported 7 message(s)\n{_BANNER}\n",
    "discord-copy.txt": format_messages("{name} — Today at 9:05 PM\n{text}\n"),
    "discord.html": '<div class="chatlog">'
    + format_messages(
        '<div class="chatlog__message-group"><span class="chatlog__author" title="{name}">Nick {index}</span>'
        '<div class="chatlog__content"><span class="chatlog__markdown-mention">@Cy</span>{text}'
        '<span class="chatlog__edited-timestamp">(edited)</span></div></div>',
        _HTML_MESSAGES,
    ),
    "slack.zip": zipped(SLACK_EXPORT),
    "2026-03-14.json": json.dumps(build_slack_messages(True)),
    "slack.txt": format_messages("[2026-03-14 21:05:09] {name}: {text}\n"),
    "labels.txt": _TRANSCRIPT,
    "label-lines.txt": format_messages("{name}:\n{text}\n\n"),
    "bold-labels.md": format_messages("**{name}:** {text}\n\n", [(n, t.replace("<", "\\<")) for n, t in MESSAGES]),
    "leading-times.txt": format_messages("[00:0{index}:10] {name}: {text}\n"),
    "trailing-times.txt": format_messages("{name} (0{index}:10):\n{text}\n\n"),
    "time-lines.txt": format_messages("{name}  {index}:10\n{text}\n\n"),
    "zoom-chat.txt": format_messages("10:0{index}:10 From {name} to Everyone:\n\t{text}\n"),
    "labels.docx": zipped(
        docx_members(format_messages(paragraph("{name}: {text}"), [(n, escape(t)) for n, t in MESSAGES]))
    ),
    "voices.vtt": "WEBVTT\n\n"
    + format_messages(
        "id-{index}\n0:0:{index}.0 --> 0:0:{index}.90\n<v.loud {name}>{text}</v>\n\n",
        [(name, escape(text)) for name, text in MESSAGES],
    ),
    "zoom.vtt": "WEBVTT\n\n" + format_messages("{index}\n00:00:0{index}.000 --> 00:00:09.000\n{name}: {text}\n\n"),
    "table.csv": "Date,Sender,Message\n" + format_messages('14/03,{name},"{text}"\n') + f"14/03,{BO},\n",
    "table.json": json.dumps([{"sender_name": name, "content": text} for name, text in MESSAGES]),
    "table.jsonl": "".join(json.dumps({"speaker": name, "text": text}) + "\n" for name, text in MESSAGES),
}
