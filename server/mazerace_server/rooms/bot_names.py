"""What the server's bots are called. Each name says that it is a bot, wherever it is shown or stored."""

_SHORT = """
    Pip Zig Dot Moe Kip Lux Fig Taz Bix Nim Gus Ivy Jet Rex Sol Tik Uma Vex Wim Yak Zed Ace Bam Cog
    Dex Eli Fox Gem Hex Ink Jam Koi Lug Mop Nut Oak Pug Qua Rig Sky Tin Urk Vim Wax Yip Zap Axe Bee
"""
BOT_NAMES = tuple(f"{short}bot" for short in _SHORT.split())
