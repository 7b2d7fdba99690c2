"""What the board runs when it starts. Ctrl-C stops it, and `app.run()` carries on."""

from roller.app import App
from roller.board.assembly import Board

app = App(Board())
app.run()
