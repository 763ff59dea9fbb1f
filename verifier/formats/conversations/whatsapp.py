"""The content of WhatsApp messages: sender, text, and what the application wrote in their place."""

from collections.abc import Iterator, Sequence

from verifier.formats.conversations.messages import (
    BIDI_CONTROLS,
    FORWARDED,
    HANDLE_OR_LINK,
    PLACEHOLDER,
    QUOTED_REPLY,
    Message,
)
from verifier.formats.conversations.turns import Turn
from verifier.text.patterns import lazy

_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
_MAX_NAME_WORD_COUNT = 6
_MAX_PLACEHOLDER_LENGTH = 250
_SENDER = lazy(r"([^:：]{1,80}?) ?(?::(?:\s|$)|：)")
_QUOTATION_MARKS = lazy(r'["“”„«»「」]')

# Android marks neither deleted messages nor calls, so these are matched by their wording in each locale.
_NOTICES = (
    "null|waiting for this message.*|missed (?:group )?(?:voice|video) call|live location shared",
    r"(?:image|video|audio|sticker|gif|document|contact card|video note|media) omitted",
    r"messages (?:and calls are|to this (?:chat|group) are now secured with) end-to-end encrypt.*",
    "this message was deleted(?: by (?:an )?admin.*)?|you deleted this message(?: as admin)?",
    "diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster (?:sprach|video)anruf",
    "se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|(?:video)?llamada(?: de voz)? perdida",
    "ce message a été supprimé|vous avez supprimé ce message|appel (?:vocal|vidéo) manqué",
    "questo messaggio è stato eliminato|hai eliminato questo messaggio|(?:chiamata vocale|videochiamata) persa",
    "(?:es[st]a mensagem foi|mensagem) (?:apagada|eliminada)|(?:você )?(?:apagou|eliminou) es[st]a mensagem",
    "(?:chamada|ligação) de (?:voz|vídeo) (?:perdida|não atendida)",
    "dit bericht is verwijderd|(?:je|u) (?:hebt|heeft) dit bericht verwijderd|gemiste (?:spraak|video)oproep",
    "(?:данное|это) сообщение(?: было)? удалено|вы удалили (?:данное|это) сообщение",
    "пропущенный (?:аудио|видео)звонок|це повідомлення(?: було)? видалено|ви видалили це повідомлення",
    "(?:ta )?wiadomość została usunięta|usun(?:ąłeś|ęłaś|ięto)(?:/aś)? tę wiadomość",
    "tato zpráva byla (?:odstraněna|smazána)|ezt az üzenetet törölték|acest mesaj a fost șters",
    "bu mesaj silindi|bu mesajı sildiniz|cevapsız (?:sesli|görüntülü) arama",
    "(?:detta meddelande|det här meddelandet) (?:har raderats|raderades)|du raderade detta meddelande",
    "denne (?:besked|meddelelse|meldingen) (?:blev|ble|er) slettet|tämä viesti (?:on poistettu|poistettiin)",
    "αυτό το μήνυμα διαγράφηκε|διαγράψατε αυτό το μήνυμα",
    "pesan ini (?:telah )?dihapus|anda (?:telah )?menghapus pesan ini|tin nhắn này đã bị xóa",
    "تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|این پیام حذف شد|הודעה זו נמחקה|מחקת את ההודעה הזו",
    "الرسائل والمكالمات مشفرة.*|ה?הודעות וה?שיחות .{0,20}מוצפנות מקצה.*",
    "यह (?:मैसेज|संदेश) (?:डिलीट कर|हटा|मिटा) दिया गया(?: है| था)?|ข้อความนี้ถูกลบแล้ว",
    "(?:这条|此)(?:消息|信息)已被?删除|此訊息已被?刪除|このメッセージは削除されました|(?:이 )?메시지가 삭제되었습니다",
)
_NOTICE = lazy(rf"(?i)(?:{'|'.join(_NOTICES)})[.。]?")
_STRUCTURED_PLACEHOLDER = lazy(
    r"[^\W\d]{2,12} ?:\n.+(?:\n[^\W\d]{2,12} ?: .+ \(.{0,12}\d.{0,12}\))+"  # a poll, with its vote counts
    r"|[^:\n]{1,24}: https://maps\.google\.com/\S+"
)
_ATTACHMENT = lazy(
    rf"\A[{BIDI_CONTROLS}]*(?:<[^\W\d][^<>\n]{{1,200}}>"  # "<Media omitted>", "<attached: 0001.jpg>"
    r"|[^\n]{1,200}\.(?i:jpe?g|png|webp|gif|mp4|3gp|opus|ogg|m4a|mp3|aac|pdf|docx?|xlsx?|pptx?|txt|vcf|zip|apk)"
    r" [(<（][^\d\n()]{2,30}[)>）])(?:\n|\Z)"  # "IMG-0001.jpg (file attached)"
)
_EDIT_SUFFIX = lazy(
    rf"(?i) ?[{BIDI_CONTROLS}]?<(?=[^<>\n]{{0,40}}(?:edit|bearbeit|modifi|bewerkt|измен|отредакт|змінено|редаг|edytow"
    r"|upraven|düzenlen|rediger|muokat|επεξεργ|تعديل|נערכה|编辑|編[輯集]|수정|편집))[^<>\n]{5,60}>\Z"
)
_MARKED_SUFFIX = lazy(rf" ?{_LEFT_TO_RIGHT_MARK}[^{_LEFT_TO_RIGHT_MARK}\n]{{1,100}}\Z")
_MARKED_TAG = lazy(rf" ?[{BIDI_CONTROLS}]<[^<>\n]{{1,200}}>\Z")
_DOCUMENT_SUMMARY = lazy(rf"[^\n]{{1,200}}\.\w{{2,5}}(?: • {_LEFT_TO_RIGHT_MARK}?\d[^\n]{{0,20}})?\Z")
_MENTION = lazy("@\u2068[^\u2069\n]{1,80}\u2069 ?")
_PASTED_MESSAGE = lazy(r"(?m)^\[\d[^\]\n]{6,30}\d\d[^\]\d\n]{0,8}\] [^:\n]{1,60}: .*\n?")
_FORWARD_PREFIX = lazy(r"\[Forwarded\b[^\]\n]{0,100}\]")


def parse_turns(turns: Sequence[Turn], has_system_marks: bool) -> Iterator[Message]:
    """Yield a message for each turn of the form `Sender: text`. The other turns are system messages.

    `has_system_marks` is True for iOS, which puts a directional mark before any text that the user did not type.
    """
    for turn in turns:
        sender = _SENDER.match(turn.lines[0])
        if not sender or not _is_sender_name(sender[1]):
            continue
        message = Message(sender[1], "\n".join([turn.lines[0][sender.end() :], *turn.lines[1:]]).strip())
        if has_system_marks:
            message = _remove_marked_text(message, turn.header[0][0] in BIDI_CONTROLS)
        yield remove_placeholders(message)


def _is_sender_name(name: str) -> bool:
    """Return False for a system message with a colon inside a quoted group name."""
    return len(name.split()) <= _MAX_NAME_WORD_COUNT and len(_QUOTATION_MARKS.findall(name)) % 2 == 0


def _remove_marked_text(message: Message, has_attachment: bool) -> Message:
    # The right-to-left mark also precedes typed text, so it only counts on a line with an attachment.
    system_marks = (_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK) if has_attachment else _LEFT_TO_RIGHT_MARK
    if message.text.startswith(system_marks) and message.text[1:2] != "@":
        return message.remove_text(PLACEHOLDER)
    message = message.remove_matches(_MARKED_TAG, PLACEHOLDER)
    if has_attachment:
        message = message.remove_matches(_MARKED_SUFFIX, PLACEHOLDER) if not message.left_out else message
        if _DOCUMENT_SUMMARY.match(message.text):
            return message.remove_text(PLACEHOLDER)
    return message


def remove_placeholders(message: Message) -> Message:
    """Remove what both Android and iOS write for attachments, deleted messages, calls, polls and mentions."""
    message = message.remove_matches(_EDIT_SUFFIX, PLACEHOLDER).remove_matches(_ATTACHMENT, PLACEHOLDER)
    text = message.text.strip(BIDI_CONTROLS)
    if (len(text) <= _MAX_PLACEHOLDER_LENGTH and _NOTICE.fullmatch(text)) or _STRUCTURED_PLACEHOLDER.fullmatch(text):
        return message.remove_text(PLACEHOLDER)
    if _FORWARD_PREFIX.match(text):
        return message.remove_text(FORWARDED)
    return message.remove_matches(_MENTION, HANDLE_OR_LINK).remove_matches(_PASTED_MESSAGE, QUOTED_REPLY)
