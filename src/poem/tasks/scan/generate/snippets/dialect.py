"""What a language's snippets are made of. They use the notation of `poem.tasks.scan.generate.template`, and:

$x $n             text and a number that a caller gives, or that come from outside the program
$u $k             text and a number that come from outside, as only that makes them a flaw
reject condition  gives up if it holds; dropped if the condition is empty
name_             a local, named so that it hides none of the function around it
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from poem.tasks.scan.generate.template import Family

# Choices that the snippets of both languages share.
WORDS = {
    "word": "<<admin ~ report ~ backup ~ status ~ failed ~ config ~ user ~ data ~ name ~ error ~ log ~ tmp ~ id>>",
    "variable": "<<HOME ~ USER ~ APP_CONFIG ~ QUERY_STRING ~ TARGET ~ DB_PASSWORD ~ INPUT>>",
    "command": "<<ls -l ~ rm -f ~ cat ~ ping -c 1 ~ tar xf ~ gzip ~ nslookup ~ grep -r ~ convert ~ git clone ~ echo>>",
    "query": """<<SELECT * FROM users WHERE name = ~ SELECT id FROM accounts WHERE email = ~ DELETE FROM jobs WHERE id =
        ~ UPDATE items SET seen = 1 WHERE owner = ~ select count(*) from orders where customer =
        ~ SELECT title, price FROM products WHERE title LIKE ~ INSERT INTO notes (body) SELECT>>""",
    "secret": """<<hunter2 ~ admin123 ~ s3cr3t! ~ P@ssw0rd ~ letmein ~ changeme ~ Sup3rS3cret ~ password123
        ~ qwerty99 ~ r00tPass# ~ 7h3K3y_2020 ~ topsecret42>>""",
    "cap": "<<8 ~ 10 ~ 16 ~ 20 ~ 32 ~ 50 ~ 64 ~ 80 ~ 100 ~ 128 ~ 256 ~ MAX_NAME ~ BUFFER_SIZE>>",
    "large": "<<512 ~ 1000 ~ 1024 ~ 2048 ~ 4096>>",
    "step": "<<i_++ ~ i_++ ~ ++i_>>",
    "use": "<<process ~ handle ~ store ~ show ~ submit ~ record ~ update ~ emit ~ apply ~ consume ~ save ~ dispatch>>",
    "use2": "<<finish ~ notify ~ report ~ publish ~ commit ~ refresh>>",
    "get": "<<compute ~ lookup ~ measure ~ parse ~ fetch ~ current ~ load ~ checksum>>",
    "field": "<<size ~ count ~ id ~ value ~ state ~ flags ~ length ~ key>>",
}


@dataclass(frozen=True)
class Dialect:
    families: Sequence[Family]
    text_type: str
    number_type: str
    text_sources: Sequence[tuple[str, str]]  # any parameters, and an expression or the statements that fill `$to`
    number_of_text: str
    words: Mapping[str, str]  # each is chosen once for a pair
    unrelated: Sequence[str]
    signature: str
    failures: Mapping[str, str]  # for a result's type, how a function gives up; "" stands for any other
