"""Who may do what. A new route, action or question needs a row here.

anonymous  has no session
guest      has no account, and sits at the table
player     has an account, sits at the table and is its host
spectator  has an account and no seat
banned     has an account, and sits at the table as if the ban had failed to free the seat
moderator  has no seat
admin      has no seat, and is a moderator too

The guest, the player and the banned are in a club, which the player owns. The player also
organises a tournament, which the guest and the banned have entered.
"""

# G: a GET shows it. P: a well-formed POST has an effect. Whoever lacks the P changes nothing.
_ROUTES = """
                          anonymous  guest  player  spectator  banned  moderator  admin
home                      G          G      G       G          G       G          G
rules                     G          G      G       G          G       G          G
lesson                    G          G      G       G          G       G          G
lesson_step               G          G      G       G          G       G          G
fair                      G          G      G       G          G       G          G
help                      G          G      G       G          G       G          G
privacy                   G          G      G       G          G       G          G
health                    G          G      G       G          G       G          G
metrics                   -          -      -       -          -       -          -
manifest                  G          G      G       G          G       G          G
service_worker            G          G      G       G          G       G          G
choose_language           P          P      P       P          P       P          P

quick_play                P          P      P       P          -       P          P
practice                  P          P      P       P          -       P          P
create_room               P          P      P       P          -       P          P
join_by_code              P          P      P       P          -       P          P
join                      P          P      P       P          -       P          P
leave                     -          P      P       -          -       -          -
room                      G          G      G       G          G       G          G
choose_name               GP         GP     -       -          -       -          -

invite                    -          -      P       P          -       -          -  # a follower
invitees                  -          -      G       -          -       -          -  # their table
invite_here               -          -      -       -          -       -          -  # not theirs
accept_invitation         -          -      -       P          -       -          -  # their own
decline_invitation        -          -      -       P          -       -          -  # their own

daily                     G          G      G       G          G       G          G
daily_day                 G          G      G       G          G       G          G
daily_play                P          P      -       P          -       P          P  # once a day
daily_play_day            P          P      P       P          -       P          P
daily_game                -          -      -       -          -       -          -  # it leads on
daily_compare             -          -      G       -          -       -          -  # a finisher

clubs                     G          G      GP      GP         G       GP         GP
found_club                -          -      P       -          -       -          -  # their room
club_link                 GP         -      -       GP         -       GP         GP  # with a link
club_claim                GP         G      G       GP         G       GP         GP  # with a link
club                      -          G      G       -          G       -          -
club_sit                  -          P      P       -          -       -          -
club_notebook             -          G      G       -          G       -          -
club_games                -          G      G       -          G       -          -
club_games_csv            -          G      G       -          G       -          -
club_standings_csv        -          G      G       -          G       -          -
club_strike               -          -      P       -          -       -          -
club_people               -          G      GP      -          G       -          -
club_member               -          G      GP      -          G       -          -
club_leave                -          GP     GP      -          GP      -          -

tournaments               GP         GP     GP      GP         G       GP         GP
tournament                G          G      G       G          G       G          G  # with a code
tournament_projector      G          G      G       G          G       G          G
tournament_round          G          G      G       G          G       G          G
tournament_csv            G          G      G       G          G       G          G
tournament_enter          P          P      P       P          -       P          P
tournament_partner        GP         GP     GP      GP         G       GP         GP  # with a link
tournament_leave          -          GP     -       -          GP      -          -
tournament_run            -          -      P       -          -       -          -
tournament_people         -          -      GP      -          -       -          -
tournament_game           -          -      -       -          -       -          -  # it leads on

games                     G          G      G       G          G       G          G
replay                    G          G      G       G          G       G          G
result_picture            G          G      G       G          G       G          G
record                    G          G      G       G          G       G          G
review                    GP         GP     GP      GP         G       GP         GP
review_progress           G          G      G       G          G       G          G
review_puzzles            G          G      G       G          G       G          G
try_it                    P          P      P       P          -       P          P
import_game               GP         GP     GP      GP         G       GP         GP
export_games              -          -      G       -          G       -          -  # own games

profile                   G          G      G       G          G       G          G
your_games                G          G      G       G          G       G          G
leaderboard               G          G      G       G          G       G          G
follow                    -          -      P       P          -       P          P
privacy_choices           -          -      GP      GP         GP      GP         GP

account_signup            GP         GP     -       -          -       -          -
account_login             GP         GP     -       -          -       -          -
account_logout            -          -      GP      GP         GP      GP         GP
account_inactive          G          G      G       G          G       G          G
account_reset_password    GP         GP     GP      GP         GP      GP         GP
account_reset_sent        G          G      G       G          G       G          G
account_choose_password   GP         GP     GP      GP         GP      GP         GP  # with a link
account_confirm_email     GP         GP     GP      GP         G       GP         GP  # with a link
account_settings          -          -      GP      GP         G       GP         GP
account_preference        -          -      P       P          -       P          P
account_change_password   -          -      GP      GP         G       GP         GP
account_email             -          -      GP      GP         G       GP         GP
account_resend_link       -          -      P       P          -       P          P
account_download          -          P      P       P          P       P          P
account_delete            -          GP     GP      GP         GP      GP         GP

report                    GP         GP     GP      GP         -       GP         GP
avoided                   G          G      G       G          G       G          G
avoid                     P          P      P       P          -       P          P
standing                  G          G      G       G          G       G          G
acknowledge               -          -      -       -          P       -          -  # the ban
rename                    -          -      -       -          -       -          -  # no reset
appeal                    -          -      -       -          P       -          -  # the ban

moderation                -          -      -       -          -       G          G
moderation_search         -          -      -       -          -       G          G
moderation_reports        -          -      -       -          -       G          G
moderation_appeals        -          -      -       -          -       G          G
moderation_log            -          -      -       -          -       G          G
moderation_room           -          -      -       -          -       G          G
moderation_person         -          -      -       -          -       G          G
moderation_club           -          -      -       -          -       G          G
moderation_rename_club    -          -      -       -          -       GP         GP
moderation_clear_note     -          -      -       -          -       GP         GP
moderation_close_club     -          -      -       -          -       GP         GP
moderation_tournament     -          -      -       -          -       G          G
moderation_close_tournament -        -      -       -          -       GP         GP
moderation_notice         -          -      -       -          -       GP         GP
moderation_lock           -          -      -       -          -       GP         GP
moderation_unlock         -          -      -       -          -       GP         GP
moderation_close          -          -      -       -          -       GP         GP
moderation_remove         -          -      -       -          -       GP         GP
moderation_delete         -          -      -       -          -       GP         GP
moderation_warn           -          -      -       -          -       GP         GP
moderation_mute           -          -      -       -          -       GP         GP
moderation_ban            -          -      -       -          -       GP         GP
moderation_reset_name     -          -      -       -          -       GP         GP
moderation_reset_bio      -          -      -       -          -       GP         GP
moderation_lift           -          -      -       -          -       GP         GP
moderation_resolve        -          -      -       -          -       GP         GP
moderation_dismiss        -          -      -       -          -       GP         GP
moderation_grant          -          -      -       -          -       GP         GP
moderation_refuse         -          -      -       -          -       GP         GP
moderation_reset_link     -          -      -       -          -       -          GP

owner                     -          -      -       -          -       -          G
owner_test_mail           -          -      -       -          -       -          P
admin                     -          -      -       -          -       -          GP  # any route
"""

# A: the action changes something. Q: the question is not refused, and changes nothing.
_SOCKET = """
                          anonymous  guest  player  spectator  banned  moderator  admin
start                     -          -      A       -          -       -          -
set                       -          -      A       -          -       -          -
open                      -          -      A       -          -       -          -
add-bot                   -          -      A       -          -       -          -
remove                    -          -      A       -          -       -          -
remove-bot                -          -      A       -          -       -          -
welcome                   -          -      A       -          -       -          -
place                     -          -      A       -          -       -          -
lot                       -          -      A       -          -       -          -
split                     -          -      A       -          -       -          -
unite                     -          -      A       -          -       -          -
relax                     -          -      A       -          -       -          -
reopen                    -          -      A       -          -       -          -
sit                       -          A      A       -          -       -          -
seed                      -          A      A       -          -       -          -
return                    -          A      A       -          -       -          -
stand-in                  -          A      A       -          -       -          -
sit-out                   -          A      A       -          -       -          -
pause                     -          A      A       -          -       -          -
rematch                   -          A      A       -          -       -          -

play                      -          A      A       -          -       -          -
pass                      -          A      A       -          -       -          -
give                      -          A      A       -          -       -          -
next-hand                 -          A      A       -          -       -          -

say                       -          A      A       A          -       A          A
avoid                     -          A      A       A          -       A          A
acknowledge               -          -      -       -          A       -          -  # the ban

hint                      -          Q      Q       -          Q       -          -
select                    Q          Q      Q       Q          Q       Q          Q
show-plays                Q          Q      Q       Q          Q       Q          Q
hide-plays                Q          Q      Q       Q          Q       Q          Q
show-people               Q          Q      Q       Q          Q       Q          Q
hide-people               Q          Q      Q       Q          Q       Q          Q
"""


def read_table(table):
    lines = (line.partition("#")[0].split() for line in table.splitlines())
    roles, *rows = filter(None, lines)
    return {name: dict(zip(roles, cells, strict=True)) for name, *cells in rows}


ROUTES, SOCKET = read_table(_ROUTES), read_table(_SOCKET)
ROLES = tuple(ROUTES["home"])
