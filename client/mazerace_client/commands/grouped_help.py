"""`--help` for a command with many flags: they come under headings."""

import click

_HEADINGS = {
    "The game": "party mode twist handicap rounds items teams bots bot_level bot",
    "The maze": "size style loops ends seed daily challenge classic maze start exits wall",
    "Fog and pace": "fog memory hints pace open_view",
    "The server": "watch host port password ssh_port behind_proxy",
    "Looks": "name theme ascii",
}


class GroupedHelp(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        flags = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        rows = {flag.name: row for flag in flags if (row := flag.get_help_record(ctx))}
        groups = {
            title: [rows.pop(name) for name in names.split() if name in rows] for title, names in _HEADINGS.items()
        }
        for title, group in (groups | {"Other options": list(rows.values())}).items():
            if group:
                with formatter.section(title):
                    formatter.write_dl(group)
