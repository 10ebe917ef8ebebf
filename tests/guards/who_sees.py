"""What each page tells each viewer about one member. A new route needs a place here.

herself    the member
followed   someone whom she follows
follower   someone who follows her
member     any other account
blocked    follows her, and was followed until she blocked them
mate       played both her games with her, and follows nobody
guest      has no account
visitor    has no session
moderator  is otherwise any other account

g  the address of her public game      r  her rating, outside the leaderboard
p  the address of her private game     f  her figures
b  her name among best partners        l  her line on the leaderboard
o  the code of the public table at which she is now
t  the name of the tournament that she won. Its code is only for those who were in it
"""

from tests.guards.who_may import read_table

CHOICES = {
    "default": {},
    "followed": {"history_for": "followed", "shows_online": True, "on_leaderboard": False},
    "nobody": {"history_for": "nobody", "shows_online": False, "on_leaderboard": False},
    "offline": {"history_for": "everyone", "shows_online": False, "on_leaderboard": True},
}

ALLOWED = read_table("""
          herself   followed  follower  member    blocked   mate      guest     visitor   moderator
default   gprfblot  gprfblot  gprfblot  gprfblot  gprfblot  gprfblot  gprfblot  gprfblot  gprfblot
followed  gprfbot   gprfbot   o         o         o         o         o         o         o
nobody    gprfbot   -         -         -         -         -         -         -         -
offline   gprfblot  gprfblt   gprfblt   gprfblt   gprfblt   gprfblt   gprfblt   gprfblt   gprfblt
""")

# A small letter is shown if her choice allows it, and a capital whatever she chooses.
# "route:more" is another page of that route; test_privacy.py has its address.
PAGES = read_table("""
                       herself  followed  follower  member  blocked  mate  guest  visitor  moderator
home                   GPo      o         o         o       o        GPo   o      o        o
room:hers              O        O         O         O       O        O     O      O        O
games                  go       go        go        go      go       Go    go     go       go
replay                 G        G         G         G       G        G     G      G        G
record                 G        G         G         G       G        G     G      G        G
review:hers            G        G         G         G       G        G     G      G        G
review_puzzles         G        G         G         G       G        G     G      G        G
export_games           GP       -         -         -       -        GP    -      -        -
account_download:post  GPr      -         -         -       -        GP    -      -        -
profile                gprft    grft      grft      grft    grft     gprft grft   grft     grft
profile:filtered       gp       g         g         g       g        gp    g      g        g
profile:more           gp       g         g         g       g        gp    g      g        g
profile:mate           GPb      Gb        Gb        Gb      Gb       GPB   Gb     Gb       Gb
profile:mate_with_her  GP       g         g         g       g        GP    g      g        g
your_games             GP       -         -         -       -        GP    -      -        -
leaderboard            l        l         l         l       l        l     l      l        l
leaderboard:month      l        l         l         l       l        l     l      l        l
tournaments            T        -         -         -       -        -     -      -        -
moderation             -        -         -         -       -        -     -      -        O
moderation_person      -        -         -         -       -        -     -      -        O
""")
VIEWERS = tuple(PAGES["home"])

# These tell nobody any of it.
SILENT = """
rules fair help privacy privacy_choices health metrics manifest service_worker choose_language
quick_play practice create_room join_by_code join leave room choose_name
invite invitees invite_here accept_invitation decline_invitation lesson lesson_step
result_picture review review_progress try_it import_game follow
daily daily_day daily_play daily_play_day daily_game daily_compare
clubs found_club club_link club_claim club club_sit club_notebook club_games club_games_csv
club_standings_csv club_strike club_people club_member club_leave
tournament tournament_projector tournament_round tournament_csv tournament_enter tournament_partner
tournament_leave tournament_run tournament_people tournament_game
moderation_tournament moderation_close_tournament
moderation_club moderation_rename_club moderation_clear_note moderation_close_club
account_signup account_login account_logout account_inactive account_reset_password
account_reset_sent account_choose_password account_confirm_email account_settings
account_preference account_change_password account_email account_resend_link account_download
account_delete report avoided avoid standing acknowledge appeal rename
moderation_search moderation_reports moderation_appeals moderation_log moderation_room
moderation_notice moderation_lock moderation_unlock moderation_close moderation_remove
moderation_delete moderation_warn moderation_mute moderation_ban moderation_reset_name
moderation_reset_bio moderation_lift moderation_resolve moderation_dismiss moderation_grant
moderation_refuse moderation_reset_link owner owner_test_mail admin
""".split()  # noqa: SIM905
