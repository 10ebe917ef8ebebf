"""Rooms: getting people to a table, and keeping it between games.

Other packages change a room through `api`, query it through `models`, and show it through
`snapshots` and `screens`; `codes` reads what people type. The rest is private.
"""
