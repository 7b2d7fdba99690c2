"""`dicetower repair`, and its account of what was kept and what was lost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.cli.output import say
from dicetower.db.database import data_folder

if TYPE_CHECKING:
    from dicetower.campaign.repair.rebuild_database import CampaignReport


def repair() -> None:
    """Check the database, and if it is damaged, rebuild it from all that can be read."""
    from dicetower.campaign.repair import run

    done = run.repair(data_folder())
    if done is None:
        say("The database is healthy. Nothing was changed.")
        return
    say(f"The database was damaged ({done.fault}), and has been rebuilt.")
    for account in done.campaigns:
        say(_describe(account))
    if not done.campaigns:
        say("No campaign could be recovered, and there was no backup of one.")
    if done.lost_commits:
        say("The latest changes were in the -wal file, so some of them may be lost.")
    if done.doubtful:
        say(f"These tables may have lost rows: {', '.join(done.doubtful)}.")
    if "folded" in done.doubtful and done.campaigns:
        say("Entries in a gap in the log may count again: check the sheets after the next syncs.")
    if done.library:
        say(f"From the automatic backups: {done.library}.")
    if done.lost_commits or any(each.lost or each.end_unknown for each in done.campaigns):
        say("Handhelds may hold lost entries: run `dicetower sync --move` with each.")
    say(f"The damaged file is kept as {done.kept_as}")


def _describe(account: CampaignReport) -> str:
    kept = f"{account.kept} {'entry' if account.kept == 1 else 'entries'} kept"
    if account.from_backup:
        kept += f" ({account.from_backup} from a backup)"
    lost = f"{account.lost or 'none'} lost"
    if account.end_unknown:
        lost = f"at least {lost}" if account.lost else "any later ones lost"
    sheets = f"{account.sheets_kept} kept, {account.sheets_rebuilt} rebuilt from the log"
    return f"{account.name}: {kept}, {lost}; sheets: {sheets}."
