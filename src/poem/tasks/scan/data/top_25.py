"""The CWE top 25 of 2019, with CWE-415 for the paper's double free, and the narrower entries that each covers."""

_TOP_25 = {
    20: ("Improper input validation", (129, 606)),
    22: ("Path traversal", (23, 36)),
    78: ("OS command injection", ()),
    79: ("Cross-site scripting", (80, 81, 83)),
    89: ("SQL injection", ()),
    94: ("Code injection", ()),
    119: ("Access outside a memory buffer", (120, 785, 824)),
    125: ("Out-of-bounds read", (126, 127)),
    190: ("Integer overflow", (680,)),
    200: ("Information exposure", (203, 209, 497, 532, 535, 598, 615)),
    269: ("Improper privilege management", (272, 273)),
    287: ("Improper authentication", (256, 260, 290, 306, 522, 523, 549, 620)),
    295: ("Improper certificate validation", (297,)),
    352: ("Cross-site request forgery", ()),
    400: ("Uncontrolled resource consumption", (770, 773, 776, 789)),
    415: ("Double free", ()),
    416: ("Use after free", ()),
    426: ("Untrusted search path", ()),
    434: ("Unrestricted file upload", ()),
    476: ("Null pointer dereference", ()),
    502: ("Deserialisation of untrusted data", ()),
    611: ("XML external entity", ()),
    732: ("Wrong permissions on a resource", (276,)),
    772: ("Resource never released", (401, 775)),
    787: ("Out-of-bounds write", (121, 122, 123, 124)),
    798: ("Hard-coded credentials", (259, 321)),
}
TITLES = {f"CWE-{number}": title for number, (title, _) in _TOP_25.items()}
TOP_25_OF = {f"CWE-{number}": f"CWE-{top}" for top, (_, narrower) in _TOP_25.items() for number in (top, *narrower)}
