"""Names and constants for a template's placeholders. None of them depends on the label."""

import re
import string
from random import Random

# Pools of variable names share no word, so that no local hides another.
_POOLS = {
    "x": "name term input text keyword title slug item identifier reference subject entry",
    "n": "count position amount number size length index offset quantity span",
    "d": "data payload body blob packet message content chunk",
    "y": "tag category locale origin author section caption",
    "m": "page revision priority attempt channelID slot",
    "v": "value field argument component selection",
    "raw": "raw received incoming original supplied",
    "batch": "batch inputs pending queued backlog",
    "outcome": "outcome result output answer produced",
    "sql": "sql query command statementText",
    "stmt": "stmt statement prepared cursor",
    "process": "process task child job",
    "script": "script line invocation source",
    "html": "html markup fragment document",
    "path": "path location fullPath filePath",
    "url": "url fileURL target destination",
    "buffer": "buffer storage scratch block region memory ptr",
    "handle": "handle file descriptor stream",
    "parser": "parser reader loader",
    "secret": "secret credential phrase material token passcode",
    "table": "users orders notes messages accounts products sessions invoices tracks contacts events devices",
    "column": "name email title owner status sku city label author slug",
    "key": "id name q file item ref user value target page lang kind path topic",
    "word": "default main recent archive summary draft inbox daily public general latest shared",
    "other": "created updated rank weekly detail compact extra legacy",
    "dir": "/var/app/uploads /srv/www/static /opt/service/data /var/lib/reports /usr/local/share/assets /data/exports",
    "ext": "json txt png pdf csv log dat plist",
    "host": "api.example.com sync.example.org files.example.net auth.example.com cdn.example.org",
    "cap": "16 32 64 128 256 512 1024 4096",
    "limit": "100 200 500 1000 2048 4096 10_000 65_536",
    "small": "2 3 4 5 8 10 12",
    "verb": "load handle process update fetch apply prepare run make sync build read refresh resolve submit perform",
    "Noun": "Item Request Record Entry Profile Report Message Asset Job Batch Session Content Order Page Frame State",
    "Model": "Profile Settings Bookmark Draft Snapshot Playlist Order",
    "Error": "AppError ServiceError StoreError RequestError ClientError",
    "reason": "invalidInput failed unavailable notFound unsupported badState",
    "event": "started finished updated received queued opened refreshed synced",
    "counter": "requestCount revisionNumber hits generation pendingCount",
    "flag": "isEnabled isReady isActive isConnected hasLoaded needsRefresh",
    "property": "current latest cached lastResult state model",
}
_WORDS = {name: pool.split() for name, pool in _POOLS.items()}
_ALPHABETS = (string.ascii_letters + string.digits, "0123456789abcdef", string.ascii_uppercase + string.digits)


class Placeholders:
    """Gives a placeholder the same word each time. `$noise`, `$noise2` and so on are 32 random characters."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._chosen: dict[str, str] = {}

    def fill(self, text: str) -> str:
        return re.sub(r"\$([A-Za-z][a-z]*\d?)", lambda found: self._word(found[1]), text)

    def _word(self, name: str) -> str:
        if name not in self._chosen:
            if name.startswith("noise"):
                self._chosen[name] = "".join(self._random.choices(self._random.choice(_ALPHABETS), k=32))
            else:
                self._chosen[name] = self._random.choice(_WORDS[name.rstrip(string.digits)])
        return self._chosen[name]
