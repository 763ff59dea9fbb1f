"""Patterns that identify a mail header, a form or a signature: addresses, field names and valedictions."""

from verifier.text.patterns import LETTER, GuardedPattern, any_of, lazy

EMAIL = r"\w@[\w-]+\.\w"
FIELD = lazy(rf"[ \t]*({LETTER}[^\s:：]{{0,30}}(?: [^\s:：]{{1,15}}){{0,3}}?) ?(?::(?:\s+|$)|：\s*)(.*)")
_PHONE_NUMBER = (
    r"\+\d[\d ()./-]{7}|(?<![\d.,/-])\(?(?:0\d{1,4}|\d{3})[) /-]+\d{2,4}[ -]\d{2,4}\b"
    r"|(?i:\b(?:t[eé]l\w{0,5}|phone|fax|mobile?|тел)\b[.: ]+)\(?\d[\d ().-]{6}"
)
CONTACT = GuardedPattern(
    rf"{EMAIL}|{_PHONE_NUMBER}|© ?\w|[Cc]opyright (?:©|\([cC]\)|\d)",
    guard=r"[@©(\d](?:(?<=[@©])|(?<=opyright .)|(?<=\d)[\d ()./-]{6})",
)

_SENDER_NAMES = (
    "from von de van da från fra od от від από kimden feladó lähettäjä 发件人 寄件者 差出人 보낸~사람 من מאת"
)
_HEADER_NAMES = f"""{_SENDER_NAMES} to cc bcc sent date subject reply-to received importance attachments
    newsgroups organization return-path
    x-[\\w-]+ message-id mime-version content-[\\w-]+ an gesendet datum betreff kopie à a envoyé objet sujet para
    enviado enviado~el enviada~em fecha asunto assunto data inviato oggetto aan verzonden onderwerp till til skickat
    sendt ämne emne dato do wysłano temat komu odesláno předmět кому отправлено дата тема копия надіслано προς θέμα
    ημερομηνία στάλθηκε kime konu tarih címzett tárgy aihe 收件人 发送时间 主题 主旨 日期 抄送 宛先 件名 送信日時
    받는~사람 제목 날짜 إلى الموضوع التاريخ אל נושא"""
_FORM_WORDS = r"""(?:sur|vor|nach)?name nom prénom nombre apellidos nome cognome naam namn navn nimi név imię nazwisko
    jméno имя фио фамилия ονοματεπώνυμο όνομα adı author auteur autore? автор student\w* étudiante? estudiante alumno
    aluno студент\w* opiskelija\w* öğrenci matri[kc]\w+ id candidate course cours curso corso kurs\w* cursus module?
    asignatura disciplina seminar class klas+e? group grupp?[oe] группа tutor teacher lecturer instructor supervisor
    professor profesora? do[cz]ent\w* betreuer\w* enseignante? выполнила? проверила? преподаватель word~count
    submission semester entrega 姓名 学号 學號 专业 指导教师 氏名 学籍番号 이름 학번 الاسم שם"""
SENDER_NAME = lazy(any_of(_SENDER_NAMES))
HEADER_NAME = lazy(any_of(_HEADER_NAMES))
FORM_LABEL = lazy(rf"(?i)\b{any_of(_FORM_WORDS)}\b")
VALEDICTION = lazy(
    "(?i)"
    + any_of(
        r"""(?:\w+~)?(?:regards|wishes|thanks) best cheers thank~you (?:yours~)?(?:sincerely|faithfully|truly)
        (?:mit~)?(?:\w+~)?gr[üu](?:ß|ss)(?:en?)? (?:bien~)?cordiale?ment amitiés (?:un~)?saludos? atentamente
        (?:\w+~)?saluti atenciosamente cumprimentos (?:met~)?(?:vriendelijke~)?groet(?:en)?
        (?:med~)?(?:\w+~)?(?:hälsning(?:ar)?|hilsen) terveisin pozdrawiam z~poważaniem s~pozdravem üdvözlettel
        saygılarımla с~уважением з~повагою με~εκτίμηση"""
    )
    + r"\b"
)
